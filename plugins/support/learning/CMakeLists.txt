fovea_add_support(learning SOURCES solver.cpp tensor_file.cpp trained_folder.cpp PUBLIC support::networks support::files)
