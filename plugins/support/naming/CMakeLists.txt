fovea_add_support(naming SOURCES name_pattern.cpp PRIVATE support::imaging)
