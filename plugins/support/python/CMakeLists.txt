fovea_add_support(python SOURCES channel.cpp PRIVATE support::files)
