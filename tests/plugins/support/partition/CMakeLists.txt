fovea_add_test(partition SOURCES partition.cpp LIBRARIES support::partition SANITIZED)
