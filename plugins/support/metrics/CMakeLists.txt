fovea_add_support(metrics SOURCES intervals.cpp PRIVATE Boost::headers)
