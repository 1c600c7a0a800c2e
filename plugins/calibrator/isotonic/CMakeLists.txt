fovea_add_plugin(calibrator-isotonic SOURCES isotonic.cpp)
