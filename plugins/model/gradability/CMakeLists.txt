fovea_add_plugin(model-gradability SOURCES gradability.cpp measures.cpp LIBRARIES support::files Eigen3::Eigen)
