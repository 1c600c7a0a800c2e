fovea_add_test(metrics SOURCES figures.cpp intervals.cpp paired.cpp LIBRARIES support::metrics SANITIZED)
