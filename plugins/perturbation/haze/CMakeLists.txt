fovea_add_plugin(perturbation-haze SOURCES haze.cpp LIBRARIES support::fault)
