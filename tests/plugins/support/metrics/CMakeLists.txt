fovea_add_test(metrics SOURCES differences.cpp figures.cpp intervals.cpp paired.cpp LIBRARIES support::metrics SANITIZED)
