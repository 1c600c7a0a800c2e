fovea_add_plugin(perturbation-chain SOURCES chain.cpp LIBRARIES support::box)
