fovea_add_plugin(model-vit SOURCES architecture.cpp folded_network.cpp vit.cpp LIBRARIES support::networks)
