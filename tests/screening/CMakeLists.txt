fovea_add_test(screening SOURCES detectors.cpp tutorial.cpp PLUGINS model-ganomaly model-lesion-finder
  model-patchcore task-train task-explain)
