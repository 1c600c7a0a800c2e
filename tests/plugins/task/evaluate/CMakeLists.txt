fovea_add_test(evaluate SOURCES baseline.cpp evaluate.cpp grades.cpp
  PLUGINS task-evaluate task-train reporter-html fixture-greys fixture-linear fixture-mean)
