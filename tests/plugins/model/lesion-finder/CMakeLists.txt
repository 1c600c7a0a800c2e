fovea_add_test(lesion-finder SOURCES parts.cpp regions.cpp LIBRARIES lesion-finder-parts support::learning)
