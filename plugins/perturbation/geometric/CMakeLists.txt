fovea_add_plugin(perturbation-geometric SOURCES geometric.cpp LIBRARIES support::optics)
