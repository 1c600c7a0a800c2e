fovea_add_plugin(perturbation-jpeg SOURCES jpeg.cpp LIBRARIES support::fault opencv_core opencv_imgcodecs)
