fovea_add_test(learning SOURCES solver.cpp LIBRARIES support::learning)
