fovea_add_plugin(calibrator-guess SOURCES distribution.cpp guess.cpp likelihood.cpp LIBRARIES Boost::headers fmt::fmt)
