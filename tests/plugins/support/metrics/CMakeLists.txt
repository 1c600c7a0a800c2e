fovea_add_test(metrics SOURCES figures.cpp intervals.cpp LIBRARIES support::metrics SANITIZED)
