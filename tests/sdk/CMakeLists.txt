fovea_add_test(sdk SOURCES headers.cpp records.cpp values.cpp SANITIZED)

find_package(Eigen3 CONFIG REQUIRED)
fovea_add_test(adapters SOURCES adapters.cpp LIBRARIES Eigen3::Eigen opencv_core found::torch)
