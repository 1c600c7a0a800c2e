fovea_add_test(released SOURCES released.cpp
  PLUGINS task-calibrate task-compare task-evaluate task-explain task-minimize task-perturb task-predict task-review
          task-robustness task-train task-document calibrator-platt model-lesion-finder calibrator-guess dataset-table explainer-model-map model-ganomaly model-resnet
          optimizer-direct optimizer-direct-lsr perturbation-illumination reporter-html)
