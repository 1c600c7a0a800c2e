fovea_add_test(sdk SOURCES headers.cpp SANITIZED)
