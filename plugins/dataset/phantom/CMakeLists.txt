fovea_add_plugin(dataset-phantom SOURCES eye.cpp phantom.cpp LIBRARIES fmt::fmt)
