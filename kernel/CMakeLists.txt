find_package(Threads REQUIRED)
find_package(tomlplusplus REQUIRED)

# The part of the core that the manifest tool needs. It stands apart so that the plugins relink only when it changes.
set(loader_sources core/io/files.cpp core/io/json.cpp core/plugins/library.cpp)
add_library(fovea_loader STATIC ${loader_sources})
target_include_directories(fovea_loader PUBLIC ${PROJECT_SOURCE_DIR})
target_link_libraries(fovea_loader PUBLIC Fovea::sdk fmt::fmt
                      PRIVATE Boost::filesystem nlohmann_json::nlohmann_json ${CMAKE_DL_LIBS})
fovea_build_quickly(fovea_loader usual)

file(GLOB_RECURSE core_sources CONFIGURE_DEPENDS RELATIVE ${CMAKE_CURRENT_SOURCE_DIR} core/*.cpp)
list(REMOVE_ITEM core_sources ${loader_sources})
add_library(fovea_core STATIC ${core_sources})
target_link_libraries(fovea_core PUBLIC fovea_loader Threads::Threads PRIVATE tomlplusplus::tomlplusplus)
target_compile_definitions(fovea_core PUBLIC FOVEA_VERSION="${PROJECT_VERSION}")
fovea_build_quickly(fovea_core light)
# It redefines assertions.
set_source_files_properties(core/config/toml_reader.cpp PROPERTIES SKIP_UNITY_BUILD_INCLUSION ON)

file(GLOB_RECURSE tool_sources CONFIGURE_DEPENDS RELATIVE ${CMAKE_CURRENT_SOURCE_DIR} tools/*.cpp)
list(REMOVE_ITEM tool_sources tools/main.cpp tools/manifest_tool.cpp)
add_library(fovea_tools STATIC ${tool_sources})
target_link_libraries(fovea_tools PUBLIC fovea_core PRIVATE Boost::program_options)
fovea_build_quickly(fovea_tools light)

add_executable(fovea tools/main.cpp)
add_executable(Fovea::fovea ALIAS fovea)
target_link_libraries(fovea PRIVATE fovea_tools)

add_executable(fovea-manifest tools/manifest_tool.cpp)
add_executable(Fovea::manifest ALIAS fovea-manifest)
target_link_libraries(fovea-manifest PRIVATE fovea_loader)

set_target_properties(fovea fovea-manifest PROPERTIES RUNTIME_OUTPUT_DIRECTORY ${PROJECT_BINARY_DIR}/bin)
# install(TARGETS) would end the built programs' RPATH with an empty entry, which means the working directory.
install(PROGRAMS $<TARGET_FILE:fovea> $<TARGET_FILE:fovea-manifest> DESTINATION bin)
