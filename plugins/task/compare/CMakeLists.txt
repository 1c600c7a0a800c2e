fovea_add_plugin(task-compare
  SOURCES compare.cpp
          grid/plan.cpp grid/report.cpp grid/results.cpp
          runs/changes.cpp runs/comparison.cpp runs/differences.cpp runs/each_image.cpp runs/finding.cpp
          runs/gate_checks.cpp runs/gathering.cpp runs/naming.cpp runs/pairs.cpp runs/reading.cpp runs/release.cpp
          runs/report.cpp runs/results.cpp runs/transitions.cpp
          variants/report.cpp variants/scores.cpp variants/training.cpp variants/variant.cpp
  LIBRARIES support::tasks)
target_include_directories(task-compare PRIVATE .)
