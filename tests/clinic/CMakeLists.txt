fovea_add_test(clinic SOURCES document.cpp gate_in_doubt.cpp operating_point.cpp patients.cpp release.cpp warnings.cpp
  LIBRARIES support::files
  PLUGINS task-calibrate task-compare task-document task-evaluate task-predict task-robustness task-train
          calibrator-platt dataset-folder dataset-join dataset-table model-resnet optimizer-direct-lsr reporter-html
          fixture-lift fixture-linear)
