set(FOVEA_PLUGIN_DIR ${PROJECT_BINARY_DIR}/tests/lib)
fovea_add_plugin(task-blocks SOURCES blocks_task.cpp LIBRARIES support::files)
fovea_add_test(html SOURCES html.cpp LIBRARIES support::files PLUGINS reporter-html task-blocks SANITIZED)
