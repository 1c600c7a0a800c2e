fovea_add_plugin(dataset-table
  SOURCES entries.cpp image_index.cpp labels.cpp layout.cpp patient_column.cpp row_filter.cpp strata.cpp table.cpp
  LIBRARIES support::imaging support::tables)
