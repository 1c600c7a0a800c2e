fovea_add_test(train SOURCES split.cpp train.cpp PLUGINS task-train model-ganomaly)
