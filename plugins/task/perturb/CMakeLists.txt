fovea_add_plugin(task-perturb SOURCES perturb.cpp LIBRARIES support::pipeline)
