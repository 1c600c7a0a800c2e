fovea_add_plugin(perturbation-gaussian-blur SOURCES gaussian_blur.cpp LIBRARIES support::optics opencv_core opencv_imgproc)
