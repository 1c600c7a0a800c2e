fovea_add_plugin(perturbation-glare SOURCES glare.cpp LIBRARIES support::fault)
