fovea_add_support(box SOURCES given_box.cpp)
