fovea_add_plugin(dataset-folder SOURCES class_folders.cpp folder.cpp name_filter.cpp LIBRARIES support::imaging)
