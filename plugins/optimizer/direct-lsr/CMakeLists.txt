fovea_add_plugin(optimizer-direct-lsr SOURCES direct_lsr.cpp LIBRARIES support::partition)
