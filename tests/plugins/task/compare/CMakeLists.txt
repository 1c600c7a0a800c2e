fovea_add_test(compare SOURCES refusals.cpp runs.cpp variants.cpp
  PLUGINS task-compare task-evaluate task-predict task-robustness task-train dataset-phantom model-ganomaly model-resnet
          optimizer-direct-lsr perturbation-equalise perturbation-geometric reporter-html
          fixture-greys fixture-lift fixture-linear)

set(plugin ${PROJECT_SOURCE_DIR}/plugins/task/compare)
fovea_add_test(compare-statistics SANITIZED LIBRARIES support::metrics Boost::headers
  SOURCES statistics.cpp ${plugin}/statistics/auc_difference.cpp ${plugin}/statistics/noninferiority.cpp)
target_include_directories(test-compare-statistics PRIVATE ${plugin})
