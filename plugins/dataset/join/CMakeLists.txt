fovea_add_plugin(dataset-join SOURCES join.cpp LIBRARIES fmt::fmt)
