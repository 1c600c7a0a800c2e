fovea_add_plugin(model-adapted SOURCES adapted.cpp LIBRARIES support::tasks)
