cmake_minimum_required(VERSION 3.25)
project(Fovea VERSION 0.2.0 LANGUAGES C CXX)

option(FOVEA_TESTS "Build the tests" ON)
option(FOVEA_SANITIZE "Build with sanitizers" OFF)
set(FOVEA_SANITIZERS address,undefined CACHE STRING "With FOVEA_SANITIZE: which, such as thread")
option(FOVEA_FUZZ "With FOVEA_SANITIZE and Clang: build the fuzzers too" OFF)
option(FOVEA_WERROR "Treat compiler warnings as errors" OFF)

if(NOT CMAKE_BUILD_TYPE)
  set(CMAKE_BUILD_TYPE Release)
endif()
set(CMAKE_CXX_STANDARD 20)
set(CMAKE_CXX_EXTENSIONS OFF)
set(CMAKE_CXX_FLAGS_RELEASE "-O2 -DNDEBUG")
set(CMAKE_CXX_SCAN_FOR_MODULES OFF)
set(CMAKE_CXX_VISIBILITY_PRESET hidden)
set(CMAKE_VISIBILITY_INLINES_HIDDEN ON)
set(CMAKE_POSITION_INDEPENDENT_CODE ON)
set(CMAKE_EXPORT_COMPILE_COMMANDS ON)

add_compile_options(-Wall -Wextra -Wpedantic $<$<BOOL:${FOVEA_WERROR}>:-Werror>)
add_compile_options(-ffunction-sections)
add_link_options(LINKER:--as-needed,--gc-sections)
if(FOVEA_SANITIZE)
  set(CMAKE_CXX_FLAGS_RELEASE "-O0 -g1 -D_GLIBCXX_ASSERTIONS")
  add_compile_options(-fsanitize=${FOVEA_SANITIZERS} -fno-sanitize-recover=all)
  add_compile_options($<$<BOOL:${FOVEA_FUZZ}>:-fsanitize=fuzzer-no-link>)
  add_link_options(-fsanitize=${FOVEA_SANITIZERS})
endif()

# The build tree has the shape of an installation: `fovea` finds its plugins at ../lib/fovea/plugins.
set(FOVEA_PLUGIN_DIR ${PROJECT_BINARY_DIR}/lib/fovea/plugins)
set(FOVEA_PLUGIN_VERSION ${PROJECT_VERSION})

find_package(Boost 1.83 CONFIG REQUIRED COMPONENTS filesystem program_options)
find_package(fmt REQUIRED)
find_package(nlohmann_json REQUIRED)

include(sdk/cmake/quick_build.cmake)

# Adds each folder below the current one that has a CMakeLists.txt, so that a new plugin touches nothing else.
function(fovea_add_folders pattern)
  file(GLOB lists CONFIGURE_DEPENDS ${pattern}/CMakeLists.txt)
  foreach(list IN LISTS lists)
    cmake_path(GET list PARENT_PATH folder)
    add_subdirectory(${folder})
  endforeach()
endfunction()

# Installs a folder as `place`, with any further options of install(DIRECTORY). The build tree gets a link there, so
# that an edit shows at once.
function(fovea_ship_folder folder place)
  cmake_path(GET place PARENT_PATH above)
  file(MAKE_DIRECTORY ${PROJECT_BINARY_DIR}/${above})
  cmake_path(ABSOLUTE_PATH folder)
  file(CREATE_LINK ${folder} ${PROJECT_BINARY_DIR}/${place} SYMBOLIC)
  install(DIRECTORY ${folder}/ DESTINATION ${place} ${ARGN})
endfunction()

fovea_ship_folder(configs share/fovea/configs)
install(FILES CHANGELOG.md CITATION.cff LICENSE README.md THIRD_PARTY_NOTICES.md DESTINATION share/doc/fovea)
install(DIRECTORY docs DESTINATION share/doc/fovea)

add_subdirectory(sdk)
fovea_add_headers(usual)
fovea_add_headers(light OPTIONS ${FOVEA_LIGHT_OPTIMISATION})
add_subdirectory(kernel)
add_subdirectory(plugins)
add_subdirectory(sdk/python/renderer)
if(FOVEA_TESTS)
  enable_testing()
  add_subdirectory(tests)
endif()
