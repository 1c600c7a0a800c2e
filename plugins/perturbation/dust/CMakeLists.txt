fovea_add_plugin(perturbation-dust SOURCES dust.cpp LIBRARIES support::fault)
