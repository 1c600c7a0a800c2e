fovea_add_plugin(model-python SOURCES python.cpp LIBRARIES support::files support::weights)
