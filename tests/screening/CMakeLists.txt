fovea_add_test(screening SOURCES detectors.cpp tutorial.cpp PLUGINS model-ganomaly model-patchcore task-train task-explain)
