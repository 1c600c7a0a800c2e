fovea_add_test(calibrate SOURCES calibrate.cpp calibrated_tasks.cpp
  PLUGINS task-calibrate task-evaluate task-predict task-robustness perturbation-illumination optimizer-direct-lsr
          calibrator-guess calibrator-isotonic calibrator-platt fixture-greys fixture-linear)
