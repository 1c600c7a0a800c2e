fovea_add_plugin(optimizer-random SOURCES random.cpp LIBRARIES Boost::headers fmt::fmt)
