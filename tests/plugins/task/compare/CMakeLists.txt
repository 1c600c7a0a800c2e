fovea_add_test(compare SOURCES refusals.cpp runs.cpp variants.cpp
  PLUGINS task-compare task-evaluate task-predict task-robustness task-train dataset-phantom model-ganomaly model-resnet
          optimizer-direct-lsr perturbation-equalise perturbation-geometric reporter-html
          fixture-greys fixture-lift fixture-linear)
