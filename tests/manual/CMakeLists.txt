# The manual describes every plugin, so all of them must be built.
get_property(plugins GLOBAL PROPERTY FOVEA_PLUGINS)

fovea_add_test(manual SOURCES configs.cpp links.cpp markdown.cpp starters.cpp tutorials.cpp PLUGINS ${plugins})

set(generate ${CMAKE_COMMAND} -DPROGRAM=$<TARGET_FILE:fovea> -DDOCS=${PROJECT_SOURCE_DIR}/docs)
add_test(NAME reference COMMAND ${generate} -P ${CMAKE_CURRENT_SOURCE_DIR}/generated.cmake)
add_custom_target(reference COMMAND ${generate} -DWRITE=ON -P ${CMAKE_CURRENT_SOURCE_DIR}/generated.cmake VERBATIM)
add_dependencies(reference fovea ${plugins})
