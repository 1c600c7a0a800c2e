# A libFuzzer target for each family of parsers that is our own. Bad input may only ever give an InputError.
# The run in CI is short and seeded. For a long one: build/sanitize/tests/fuzz/fuzz-NAME CORPUS tests/fuzz/seeds/NAME
function(fovea_add_fuzzer name seeds)
  add_library(fuzz-${name}-entry OBJECT ${name}.cpp)
  target_link_libraries(fuzz-${name}-entry PUBLIC ${ARGN})
  if(NOT FOVEA_FUZZ)
    return()
  endif()
  add_executable(fuzz-${name})
  target_link_libraries(fuzz-${name} PRIVATE fuzz-${name}-entry -fsanitize=fuzzer)
  add_dependencies(sanitized-tests fuzz-${name})
  # New inputs go to the first folder, which is emptied so that each run is the same.
  add_test(NAME fuzz-${name} COMMAND sh -c "rm -rf $0 && mkdir $0 && exec \"$@\"" corpus-${name}
           $<TARGET_FILE:fuzz-${name}> -seed=1 -use_cmp=0 -reload=0 -runs=5000 -rss_limit_mb=8192 -verbosity=0 -print_funcs=0
           corpus-${name} ${seeds})
  set_tests_properties(fuzz-${name} PROPERTIES LABELS sanitized TIMEOUT 600)
endfunction()

set(seeds ${CMAKE_CURRENT_SOURCE_DIR}/seeds)
fovea_add_fuzzer(config ${seeds}/config fovea_tools)
fovea_add_fuzzer(images ${seeds}/images fovea_tools support::imaging)
target_compile_definitions(fuzz-images-entry PRIVATE FOVEA_PLUGIN_DIR="${FOVEA_PLUGIN_DIR}")
fovea_add_fuzzer(tables ${seeds}/tables support::tables)
fovea_add_fuzzer(weights ${PROJECT_SOURCE_DIR}/tests/plugins/support/weights/saved support::weights)
fovea_add_fuzzer(xls ${seeds}/xls support::tables)
