fovea_add_test(end-to-end SOURCES predict.cpp quickstart.cpp robustness.cpp)
