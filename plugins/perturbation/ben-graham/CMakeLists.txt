fovea_add_plugin(perturbation-ben-graham SOURCES ben_graham.cpp LIBRARIES opencv_core opencv_imgproc)
