# The program behind fovea.Augment and Run.failures. It joins the kernel to what the tasks are made of, so it belongs
# to neither.
add_executable(fovea-render augmentation.cpp failures.cpp main.cpp shared_memory.cpp)
target_link_libraries(fovea-render PRIVATE fovea_tools support::pipeline)
fovea_build_quickly(fovea-render usual)
set_target_properties(fovea-render PROPERTIES RUNTIME_OUTPUT_DIRECTORY ${PROJECT_BINARY_DIR}/bin)
install(PROGRAMS $<TARGET_FILE:fovea-render> DESTINATION bin)
