fovea_add_test(pipeline SOURCES data.cpp decision.cpp labels.cpp listing.cpp problems.cpp system.cpp
  LIBRARIES support::pipeline PLUGINS dataset-folder dataset-join dataset-table fixture-greys fixture-linear SANITIZED)
