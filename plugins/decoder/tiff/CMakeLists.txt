fovea_find(tiff tiffio.h tiff)
fovea_add_plugin(decoder-tiff SOURCES tiff.cpp LIBRARIES support::decoding found::tiff)
