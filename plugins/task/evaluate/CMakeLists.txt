fovea_add_plugin(task-evaluate SOURCES baseline.cpp evaluate.cpp mistakes.cpp report.cpp worst_masks.cpp
  LIBRARIES support::tasks)
