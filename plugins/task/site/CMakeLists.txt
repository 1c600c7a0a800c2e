fovea_add_plugin(task-site SOURCES differences.cpp estimate.cpp pictures.cpp report.cpp shift.cpp site.cpp
                 LIBRARIES support::tasks Boost::headers)
