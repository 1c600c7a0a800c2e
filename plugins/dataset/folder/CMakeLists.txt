fovea_add_plugin(dataset-folder SOURCES folder.cpp name_pattern.cpp LIBRARIES support::imaging)
