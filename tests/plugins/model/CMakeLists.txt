add_executable(drive-model drive_model.cpp)
target_link_libraries(drive-model PRIVATE fovea_kernel support::files)
target_compile_definitions(drive-model PRIVATE FOVEA_PLUGIN_DIR="${FOVEA_PLUGIN_DIR}")
add_dependencies(tests drive-model)
