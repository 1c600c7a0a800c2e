fovea_add_test(train SOURCES classifiers.cpp provenance.cpp split.cpp train.cpp
  PLUGINS task-predict task-train model-ganomaly model-resnet model-torchscript model-vit)
