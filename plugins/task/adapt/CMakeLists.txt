fovea_add_plugin(task-adapt SOURCES adapt.cpp choice.cpp copy.cpp fitting.cpp networks.cpp report.cpp
                 LIBRARIES support::tasks support::weights Eigen3::Eigen)
