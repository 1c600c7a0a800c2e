fovea_add_test(evaluate SOURCES evaluate.cpp PLUGINS task-evaluate reporter-html fixture-greys fixture-linear)
