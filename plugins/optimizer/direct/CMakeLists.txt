fovea_add_plugin(optimizer-direct SOURCES direct.cpp LIBRARIES support::partition)
