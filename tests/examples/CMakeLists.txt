include(ExternalProject)

# Each example is built as a third party builds it: a project of its own, which finds the package.
foreach(name cataract vignette)
  set(folder ${PROJECT_SOURCE_DIR}/sdk/examples/${name})
  ExternalProject_Add(example-${name} SOURCE_DIR ${folder} BINARY_DIR ${CMAKE_CURRENT_BINARY_DIR}/${name}
    CMAKE_ARGS --fresh -DCMAKE_PREFIX_PATH=${PROJECT_BINARY_DIR} -DCMAKE_CXX_COMPILER=${CMAKE_CXX_COMPILER}
               -DCMAKE_CXX_COMPILER_LAUNCHER=${CMAKE_CXX_COMPILER_LAUNCHER} "-DCMAKE_CXX_FLAGS=-Wall -Wextra -Werror"
    INSTALL_COMMAND "" BUILD_ALWAYS ON DEPENDS fovea fovea-manifest)
  # Never built. It gives the linter a command for the source.
  add_library(example-${name}-source OBJECT ${folder}/${name}.cpp)
  target_link_libraries(example-${name}-source PRIVATE Fovea::sdk)
endforeach()

fovea_add_test(examples SOURCES examples.cpp PLUGINS example-cataract example-vignette fixture-greys fixture-linear)
