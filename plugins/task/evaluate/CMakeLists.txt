fovea_add_plugin(task-evaluate
  SOURCES baseline.cpp cases.cpp clinic_report.cpp evaluate.cpp figures.cpp mistakes.cpp rejected.cpp report.cpp
  LIBRARIES support::tasks support::metrics support::pipeline)
