fovea_add_plugin(task-calibrate SOURCES calibrate.cpp fitting.cpp inputs.cpp plots.cpp report.cpp sample.cpp LIBRARIES support::pipeline support::tasks support::metrics support::tables)
