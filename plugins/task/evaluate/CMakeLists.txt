fovea_add_plugin(task-evaluate
  SOURCES cases.cpp clinic_report.cpp evaluate.cpp figures.cpp mistakes.cpp rejected.cpp report.cpp
  LIBRARIES support::clinic support::expectation support::metrics support::pipeline)
