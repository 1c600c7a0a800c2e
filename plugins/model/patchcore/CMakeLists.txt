add_library(patchcore-patches STATIC patches.cpp)
target_link_libraries(patchcore-patches PUBLIC support::networks)
fovea_add_plugin(model-patchcore SOURCES patchcore.cpp LIBRARIES patchcore-patches support::learning)
