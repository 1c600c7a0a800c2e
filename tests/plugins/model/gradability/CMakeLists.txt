fovea_add_test(gradability SOURCES gradability.cpp LIBRARIES support::files support::imaging PLUGINS model-gradability)
