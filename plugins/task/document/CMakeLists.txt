fovea_add_plugin(task-document
  SOURCES document.cpp errors.cpp evidence.cpp limits.cpp methods.cpp one_system.cpp privacy.cpp results.cpp
  LIBRARIES support::tasks)
