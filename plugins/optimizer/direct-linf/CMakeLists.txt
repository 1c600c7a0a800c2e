fovea_add_plugin(optimizer-direct-linf SOURCES direct_linf.cpp LIBRARIES support::partition)
