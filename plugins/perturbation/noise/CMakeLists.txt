fovea_add_plugin(perturbation-noise SOURCES noise.cpp LIBRARIES support::fault)
