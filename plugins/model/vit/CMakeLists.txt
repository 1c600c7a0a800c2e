fovea_add_plugin(model-vit SOURCES folded_network.cpp learner.cpp vit.cpp LIBRARIES support::learning)
