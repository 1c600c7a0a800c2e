fovea_add_plugin(perturbation-motion-blur SOURCES motion_blur.cpp LIBRARIES support::optics)
