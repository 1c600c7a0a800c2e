fovea_add_support(calibration SOURCES calibration.cpp PRIVATE support::files)
