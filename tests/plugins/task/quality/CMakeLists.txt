fovea_add_test(quality SOURCES check.cpp trust.cpp
  PLUGINS task-evaluate task-predict task-robustness model-gradability optimizer-auto reporter-html
          fixture-greys fixture-lift fixture-linear)
