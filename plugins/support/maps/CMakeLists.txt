fovea_add_support(maps SOURCES map_files.cpp overlay.cpp PUBLIC support::imaging)
