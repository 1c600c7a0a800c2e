add_library(fovea_sdk INTERFACE)
add_library(Fovea::sdk ALIAS fovea_sdk)
target_include_directories(fovea_sdk INTERFACE ${CMAKE_CURRENT_SOURCE_DIR}/include)
target_compile_features(fovea_sdk INTERFACE cxx_std_20)

include(cmake/FoveaPlugin.cmake)
