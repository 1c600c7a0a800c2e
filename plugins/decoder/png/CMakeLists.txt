fovea_find(png png.h png)
fovea_add_plugin(decoder-png SOURCES png.cpp LIBRARIES support::decoding found::png)
