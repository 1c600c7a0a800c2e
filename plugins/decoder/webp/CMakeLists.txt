fovea_find(webp webp/demux.h webpdemux webp)
fovea_add_plugin(decoder-webp SOURCES webp.cpp LIBRARIES support::decoding found::webp)
