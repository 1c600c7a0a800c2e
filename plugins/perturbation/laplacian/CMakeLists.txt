fovea_add_plugin(perturbation-laplacian SOURCES laplacian.cpp LIBRARIES support::optics)
