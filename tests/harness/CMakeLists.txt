add_library(harness STATIC harness.cpp main.cpp program.cpp)
target_link_libraries(harness PUBLIC fovea_tools doctest::doctest)
target_compile_definitions(harness PRIVATE FOVEA_SOURCE_DIR="${PROJECT_SOURCE_DIR}" FOVEA_BINARY_DIR="${PROJECT_BINARY_DIR}")
