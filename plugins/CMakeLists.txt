find_package(Eigen3 CONFIG REQUIRED)

# A static library in plugins/support/NAME. Its target is support::NAME, and its headers are "NAME/file.hpp".
function(fovea_add_support name)
  cmake_parse_arguments(PARSE_ARGV 1 support "" "" "SOURCES;PUBLIC;PRIVATE")
  add_library(support_${name} STATIC ${support_SOURCES})
  add_library(support::${name} ALIAS support_${name})
  target_include_directories(support_${name} PUBLIC ${PROJECT_SOURCE_DIR}/plugins/support)
  target_link_libraries(support_${name} PUBLIC Fovea::sdk fmt::fmt ${support_PUBLIC} PRIVATE ${support_PRIVATE})
endfunction()

fovea_add_folders(*/*)
