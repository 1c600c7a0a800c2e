fovea_add_test(kriging SOURCES process.cpp LIBRARIES support::kriging SANITIZED)
