fovea_add_plugin(task-compare
  SOURCES compare.cpp
          runs/auc_tests.cpp runs/changes.cpp runs/clinic_figures.cpp runs/each_image.cpp runs/entry.cpp
          runs/finding.cpp runs/gathering.cpp runs/grid.cpp runs/measures.cpp runs/naming.cpp runs/pairs.cpp
          runs/reading.cpp runs/release.cpp runs/report.cpp runs/results.cpp runs/transitions.cpp
          statistics/auc_difference.cpp statistics/noninferiority.cpp
          variants/overrides.cpp variants/report.cpp variants/scores.cpp variants/training.cpp
  LIBRARIES Boost::headers support::tasks support::metrics support::tables)
target_include_directories(task-compare PRIVATE .)
