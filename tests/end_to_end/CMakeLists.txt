fovea_add_test(end-to-end SOURCES check.cpp predict.cpp quickstart.cpp robustness.cpp)
