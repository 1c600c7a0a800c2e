fovea_add_plugin(decoder-jpg SOURCES jpg.cpp LIBRARIES support::decoding)
