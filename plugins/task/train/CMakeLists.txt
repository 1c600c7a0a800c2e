fovea_add_plugin(task-train
  SOURCES batch_loader.cpp checkpoint.cpp classes.cpp curves.cpp folds.cpp held_out.cpp
          inspection.cpp loop.cpp report.cpp split.cpp train.cpp training.cpp
  LIBRARIES support::maps support::metrics support::tasks)
