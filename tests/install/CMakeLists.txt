fovea_add_test(installed-files SOURCES plugin_new.cpp quickstart.cpp)

cmake_path(GET CMAKE_CXX_COMPILER PARENT_PATH tools)
add_test(NAME plugins-page COMMAND ${CMAKE_CURRENT_SOURCE_DIR}/plugins_page.sh ${PROJECT_BINARY_DIR} ${tools})
set_tests_properties(plugins-page PROPERTIES TIMEOUT 1800)

add_test(NAME first-run COMMAND ${CMAKE_CURRENT_SOURCE_DIR}/first_run.sh ${PROJECT_BINARY_DIR})

# `./dev install` installs the tree that ./dev made, so it tests no other.
if(PROJECT_BINARY_DIR STREQUAL ${PROJECT_SOURCE_DIR}/build AND EXISTS ${tools}/../.complete)
  add_test(NAME install COMMAND ${CMAKE_CURRENT_SOURCE_DIR}/install.sh ${tools})
  set_tests_properties(install PROPERTIES TIMEOUT 1800)
endif()

add_test(NAME conda-recipe COMMAND ${CMAKE_COMMAND} -DSOURCE=${PROJECT_SOURCE_DIR} -DVERSION=${PROJECT_VERSION}
         -P ${CMAKE_CURRENT_SOURCE_DIR}/recipe.cmake)
