fovea_add_test(masks SOURCES compare.cpp evaluate.cpp measurements.cpp search.cpp
  PLUGINS task-compare task-evaluate task-predict task-robustness reporter-html dataset-folder dataset-table optimizer-auto
          perturbation-chain perturbation-flip perturbation-geometric perturbation-illumination perturbation-narrow-field
          fixture-greys fixture-linear fixture-marker fixture-slide)
