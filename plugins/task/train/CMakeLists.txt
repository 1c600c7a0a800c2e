fovea_add_plugin(task-train
  SOURCES checkpoint.cpp feed.cpp folds.cpp held_out.cpp inspection.cpp options.cpp report.cpp session.cpp split.cpp train.cpp
  LIBRARIES support::maps support::metrics support::pipeline)
