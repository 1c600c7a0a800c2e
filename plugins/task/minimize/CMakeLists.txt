fovea_add_plugin(task-minimize SOURCES functions.cpp minimize.cpp trace.cpp LIBRARIES support::files)
