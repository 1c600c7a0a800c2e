fovea_add_test(metrics SOURCES intervals.cpp LIBRARIES support::metrics SANITIZED)
