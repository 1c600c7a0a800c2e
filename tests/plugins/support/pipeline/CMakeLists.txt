fovea_add_test(pipeline SOURCES data.cpp decision.cpp listing.cpp problems.cpp LIBRARIES support::pipeline PLUGINS dataset-folder dataset-join dataset-table fixture-greys SANITIZED)
