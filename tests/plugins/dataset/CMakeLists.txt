fovea_add_test(datasets
  SOURCES folder.cpp join.cpp phantom.cpp table.cpp
  LIBRARIES fmt::fmt
  PLUGINS dataset-folder dataset-join dataset-phantom dataset-table
  SANITIZED)
