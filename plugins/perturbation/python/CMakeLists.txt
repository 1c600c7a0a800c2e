fovea_add_plugin(perturbation-python SOURCES python.cpp LIBRARIES support::box support::files)
