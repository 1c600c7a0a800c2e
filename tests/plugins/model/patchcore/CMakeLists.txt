fovea_add_test(patchcore SOURCES patches.cpp LIBRARIES patchcore-patches support::learning)
