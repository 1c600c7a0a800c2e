fovea_add_test(weights SANITIZED SOURCES model_config.cpp network_choice.cpp source.cpp state_dict.cpp LIBRARIES support::weights)
