fovea_add_plugin(perturbation-equalise SOURCES equalise.cpp)
