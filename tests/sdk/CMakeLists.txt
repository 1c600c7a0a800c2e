fovea_add_test(sdk SOURCES headers.cpp values.cpp SANITIZED)
