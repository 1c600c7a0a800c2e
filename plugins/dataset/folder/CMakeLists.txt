fovea_add_plugin(dataset-folder SOURCES folder.cpp LIBRARIES support::imaging support::naming)
