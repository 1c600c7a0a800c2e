fovea_add_plugin(model-resnet SOURCES architecture.cpp folded_network.cpp resnet.cpp LIBRARIES support::networks)
