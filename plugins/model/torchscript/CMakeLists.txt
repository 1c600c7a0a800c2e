fovea_add_plugin(model-torchscript SOURCES script.cpp script_network.cpp torchscript.cpp LIBRARIES support::files support::networks)
