fovea_add_plugin(optimizer-simple-direct SOURCES simple_direct.cpp LIBRARIES support::partition)
