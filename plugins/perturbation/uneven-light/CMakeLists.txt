fovea_add_plugin(perturbation-uneven-light SOURCES uneven_light.cpp LIBRARIES support::fault)
