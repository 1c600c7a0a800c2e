fovea_add_support(partition SOURCES corners.cpp direct.cpp partition.cpp selection.cpp)
