add_library(made-weights STATIC made_weights.cpp)
target_link_libraries(made-weights PUBLIC harness fmt::fmt)

fovea_add_test(networks SOURCES resnet.cpp torchscript.cpp vit.cpp LIBRARIES made-weights
  PLUGINS model-resnet model-torchscript model-vit)
fovea_add_test(pretrained NETWORK SOURCES pretrained.cpp LIBRARIES made-weights support::hub support::weights
  PLUGINS model-resnet model-vit)

add_executable(drive-model drive_model.cpp)
target_link_libraries(drive-model PRIVATE fovea_tools support::files)
target_compile_definitions(drive-model PRIVATE FOVEA_PLUGIN_DIR="${FOVEA_PLUGIN_DIR}")
add_dependencies(tests drive-model)
