fovea_add_plugin(decoder-bmp SOURCES bmp.cpp LIBRARIES support::decoding opencv_core opencv_imgcodecs)
