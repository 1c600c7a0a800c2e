fovea_add_test(evaluate SOURCES evaluate.cpp grades.cpp PLUGINS task-evaluate reporter-html fixture-greys fixture-linear)
