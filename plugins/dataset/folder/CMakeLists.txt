fovea_add_plugin(dataset-folder SOURCES class_folders.cpp folder.cpp LIBRARIES support::imaging)
