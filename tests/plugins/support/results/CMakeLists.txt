fovea_add_test(results SOURCES coverage.cpp figures.cpp LIBRARIES support::tasks)
