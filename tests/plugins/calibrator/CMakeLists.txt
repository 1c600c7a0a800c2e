fovea_add_test(calibrators SOURCES calibrators.cpp PLUGINS calibrator-guess calibrator-isotonic calibrator-platt SANITIZED)
