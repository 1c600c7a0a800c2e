fovea_add_test(end-to-end SOURCES camera.cpp check.cpp predict.cpp quickstart.cpp robustness.cpp)
