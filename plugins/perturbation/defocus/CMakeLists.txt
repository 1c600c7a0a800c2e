fovea_add_plugin(perturbation-defocus SOURCES defocus.cpp LIBRARIES support::fault)
