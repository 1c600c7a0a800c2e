find_package(doctest REQUIRED)

# Tests and benchmarks are built on demand, so that the quick start waits only for the product.
set_directory_properties(PROPERTIES EXCLUDE_FROM_ALL ON)
add_custom_target(tests)
add_custom_target(sanitized-tests)
add_custom_target(benchmarks)
# Optimising the tests themselves would double the time to build them, and save none of the time to run them.
set(CMAKE_CXX_FLAGS_RELEASE "${CMAKE_CXX_FLAGS_RELEASE} -O0")
fovea_add_headers(tests HEADERS <doctest/doctest.h> <fovea/plugin.hpp> LIBRARIES doctest::doctest)
get_property(decoders GLOBAL PROPERTY FOVEA_PLUGINS)
list(FILTER decoders INCLUDE REGEX "^decoder-")

# fovea_add_test(NAME SOURCES file... [LIBRARIES library...] [PLUGINS target...] [SANITIZED] [NETWORK])
#
# SANITIZED suites also run under ASan and UBSan, with only the PLUGINS that they name built, and the decoders.
# NETWORK suites download, and exit with 77, which counts as skipped, if they cannot.
function(fovea_add_test name)
  cmake_parse_arguments(PARSE_ARGV 1 test "SANITIZED;NETWORK" "" "SOURCES;LIBRARIES;PLUGINS")
  add_executable(test-${name} ${test_SOURCES})
  target_link_libraries(test-${name} PRIVATE harness ${test_LIBRARIES})
  # LibTorch has a CHECK of its own, so its headers must come before doctest's.
  if(NOT test_LIBRARIES MATCHES "found::torch|support::learning")
    target_precompile_headers(test-${name} REUSE_FROM headers-tests)
    # As the headers were compiled. With a program's -fPIE, Clang refuses them and GCC passes them over.
    target_compile_options(test-${name} PRIVATE -fPIC)
  endif()
  add_dependencies(test-${name} fovea ${decoders} ${test_PLUGINS})
  add_dependencies(tests test-${name})
  add_test(NAME ${name} COMMAND test-${name})
  set_tests_properties(${name} PROPERTIES TIMEOUT 900 SKIP_RETURN_CODE 77)
  if(test_SANITIZED)
    add_dependencies(sanitized-tests test-${name})
    set_tests_properties(${name} PROPERTIES LABELS sanitized)
  elseif(test_NETWORK)
    set_tests_properties(${name} PROPERTIES LABELS network)
  endif()
endfunction()

fovea_add_folders(*)
fovea_add_folders(plugins/*)
fovea_add_folders(plugins/*/*)
