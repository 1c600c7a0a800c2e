fovea_add_plugin(decoder-pnm SOURCES pnm.cpp LIBRARIES support::decoding)
