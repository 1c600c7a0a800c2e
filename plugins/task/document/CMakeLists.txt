fovea_add_plugin(task-document
  SOURCES document.cpp evidence.cpp limits.cpp methods.cpp results.cpp
  LIBRARIES support::tasks support::pipeline)
