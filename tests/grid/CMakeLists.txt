fovea_add_test(grid SOURCES grid.cpp table.cpp
  PLUGINS task-compare task-evaluate task-robustness optimizer-direct-lsr reporter-html
          fixture-count fixture-greys fixture-lift fixture-linear)
