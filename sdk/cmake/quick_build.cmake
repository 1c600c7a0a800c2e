# What keeps Fovea's own build short. Plugins outside the tree use none of it.
#
# Most of the time goes to the standard library's templates, once for each source. So the sources of a folder are
# compiled together, which needs their file-local names to differ, and the usual headers are compiled once.
set(CMAKE_PCH_WARN_INVALID OFF)
if(CMAKE_CXX_COMPILER_ID STREQUAL Clang)
  add_compile_options("$<$<COMPILE_LANGUAGE:CXX>:SHELL:-Xclang -fno-pch-timestamp>")
endif()

# For code that leaves the arithmetic to other libraries. It compiles in half the time.
set(FOVEA_LIGHT_OPTIMISATION $<$<NOT:$<BOOL:${FOVEA_SANITIZE}>>:-O1>)

# fovea_add_headers(NAME [HEADERS header...] [LIBRARIES library...] [OPTIONS flag...])
#
# The usual headers and these, precompiled for targets with the same options. Clang refuses them for any other.
function(fovea_add_headers name)
  cmake_parse_arguments(PARSE_ARGV 1 set "" "" "HEADERS;LIBRARIES;OPTIONS")
  file(CONFIGURE OUTPUT empty.cpp CONTENT "")
  add_library(headers-${name} OBJECT EXCLUDE_FROM_ALL ${CMAKE_CURRENT_BINARY_DIR}/empty.cpp)
  target_link_libraries(headers-${name} PRIVATE Fovea::sdk fmt::fmt ${set_LIBRARIES})
  target_compile_options(headers-${name} PRIVATE ${set_OPTIONS})
  target_precompile_headers(headers-${name} PRIVATE
    <algorithm> <array> <chrono> <cmath> <deque> <filesystem> <fstream> <functional> <map> <memory> <mutex> <numeric>
    <ranges> <set> <span> <sstream> <unordered_map> <fmt/ranges.h> ${set_HEADERS})
endfunction()

# Compiles a target's sources together, folder by folder, with the headers of this name.
function(fovea_build_quickly target headers)
  target_link_libraries(${target} PRIVATE fmt::fmt)
  target_precompile_headers(${target} REUSE_FROM headers-${headers})
  get_target_property(sources ${target} SOURCES)
  get_target_property(base ${target} SOURCE_DIR)
  list(LENGTH sources count)
  if(count GREATER 1)
    set_target_properties(${target} PROPERTIES UNITY_BUILD ON UNITY_BUILD_MODE GROUP)
    foreach(source IN LISTS sources)
      cmake_path(GET source PARENT_PATH folder)
      cmake_path(GET folder FILENAME folder)
      cmake_path(ABSOLUTE_PATH source BASE_DIRECTORY ${base})
      set_source_files_properties(${source} TARGET_DIRECTORY ${target} PROPERTIES UNITY_GROUP in-${folder})
    endforeach()
  endif()
  if(headers MATCHES "^(light|torch)$")
    target_compile_options(${target} PRIVATE ${FOVEA_LIGHT_OPTIMISATION})
  endif()
endfunction()
