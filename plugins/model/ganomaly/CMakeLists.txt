fovea_add_plugin(model-ganomaly SOURCES ganomaly.cpp network.cpp LIBRARIES support::learning)
