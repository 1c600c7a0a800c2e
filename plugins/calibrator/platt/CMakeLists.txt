fovea_add_plugin(calibrator-platt SOURCES platt.cpp)
