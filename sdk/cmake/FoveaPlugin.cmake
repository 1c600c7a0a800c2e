# fovea_add_plugin(TARGET SOURCES file... [LIBRARIES library...])
#
# Builds TARGET.so, which exports its entry and nothing else, and writes its manifest TARGET.json beside it.
# Both go to FOVEA_PLUGIN_DIR if that is set. FOVEA_PLUGIN_VERSION becomes the plugin's version.
function(fovea_add_plugin target)
  cmake_parse_arguments(PARSE_ARGV 1 plugin "" "" "SOURCES;LIBRARIES")
  add_library(${target} MODULE ${plugin_SOURCES})
  target_link_libraries(${target} PRIVATE Fovea::sdk ${plugin_LIBRARIES})
  target_link_options(${target} PRIVATE LINKER:--version-script=${CMAKE_CURRENT_FUNCTION_LIST_DIR}/plugin.map)
  set_target_properties(${target} PROPERTIES PREFIX "" C_VISIBILITY_PRESET hidden CXX_VISIBILITY_PRESET hidden)
  if(FOVEA_PLUGIN_DIR)
    set_target_properties(${target} PROPERTIES LIBRARY_OUTPUT_DIRECTORY ${FOVEA_PLUGIN_DIR})
  endif()
  if(FOVEA_PLUGIN_VERSION)
    target_compile_definitions(${target} PRIVATE FOVEA_PLUGIN_VERSION="${FOVEA_PLUGIN_VERSION}")
  endif()
  add_custom_command(TARGET ${target} POST_BUILD COMMAND Fovea::manifest $<TARGET_FILE:${target}> VERBATIM)
endfunction()
