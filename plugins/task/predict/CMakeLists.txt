fovea_add_plugin(task-predict
  SOURCES predict.cpp trust.cpp worklist.cpp
  LIBRARIES support::tasks support::maps support::pipeline)
