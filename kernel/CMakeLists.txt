find_package(Threads REQUIRED)
find_package(tomlplusplus REQUIRED)

# What the manifest tool needs too. It stands apart so that the plugins relink only when it changes.
add_library(fovea_loader STATIC plugins/library.cpp run/files.cpp run/json.cpp)
target_include_directories(fovea_loader PUBLIC ${PROJECT_SOURCE_DIR})
target_link_libraries(fovea_loader PUBLIC Fovea::sdk fmt::fmt
                      PRIVATE Boost::filesystem nlohmann_json::nlohmann_json ${CMAKE_DL_LIBS})

add_library(fovea_kernel STATIC
  cli/catalogue_commands.cpp cli/command_line.cpp cli/experiment_commands.cpp cli/text_table.cpp
  config/config.cpp config/node.cpp config/overrides.cpp config/resolver.cpp config/scalars.cpp config/spelling.cpp
  config/toml_reader.cpp config/toml_writer.cpp
  host/console.cpp host/process.cpp host/services.cpp host/thread_pool.cpp
  plugins/catalogue.cpp plugins/choice.cpp
  run/directory.cpp run/experiment.cpp run/open_run.cpp run/records.cpp run/requirements.cpp)
target_link_libraries(fovea_kernel PUBLIC fovea_loader Threads::Threads
                      PRIVATE Boost::program_options tomlplusplus::tomlplusplus)
target_compile_definitions(fovea_kernel PUBLIC FOVEA_VERSION="${PROJECT_VERSION}")

add_executable(fovea main.cpp)
target_link_libraries(fovea PRIVATE fovea_kernel)

add_executable(fovea-manifest manifest_tool.cpp)
add_executable(Fovea::manifest ALIAS fovea-manifest)
target_link_libraries(fovea-manifest PRIVATE fovea_loader)

set_target_properties(fovea fovea-manifest PROPERTIES RUNTIME_OUTPUT_DIRECTORY ${PROJECT_BINARY_DIR}/bin)
