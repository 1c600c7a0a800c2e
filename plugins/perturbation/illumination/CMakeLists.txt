fovea_add_plugin(perturbation-illumination SOURCES illumination.cpp LIBRARIES support::optics)
