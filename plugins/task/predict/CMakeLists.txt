fovea_add_plugin(task-predict SOURCES predict.cpp LIBRARIES support::pipeline)
