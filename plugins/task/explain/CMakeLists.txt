fovea_add_plugin(task-explain
  SOURCES explain.cpp lesions.cpp report.cpp
  LIBRARIES support::maps support::metrics support::pipeline)
