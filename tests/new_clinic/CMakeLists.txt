fovea_add_test(new-clinic SOURCES adapt.cpp site.cpp
  LIBRARIES fmt::fmt
  PLUGINS task-adapt task-evaluate task-perturb task-predict task-site task-train model-adapted model-resnet
          dataset-folder dataset-phantom dataset-table perturbation-haze perturbation-illumination reporter-html
          fixture-linear)
