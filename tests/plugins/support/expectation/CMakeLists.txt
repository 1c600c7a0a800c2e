fovea_add_test(expectation SOURCES causes.cpp LIBRARIES support::imaging
  PLUGINS dataset-folder dataset-phantom fixture-greys fixture-linear model-resnet reporter-html task-evaluate task-predict)
