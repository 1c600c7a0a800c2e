fovea_add_plugin(model-resnet SOURCES folded_network.cpp learner.cpp resnet.cpp LIBRARIES support::learning)
