fovea_add_plugin(perturbation-small-pupil SOURCES small_pupil.cpp LIBRARIES support::fault)
