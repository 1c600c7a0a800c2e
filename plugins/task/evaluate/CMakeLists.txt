fovea_add_plugin(task-evaluate SOURCES cases.cpp evaluate.cpp figures.cpp mistakes.cpp report.cpp LIBRARIES support::expectation support::metrics support::pipeline)
