fovea_add_plugin(explainer-model-map SOURCES model_map.cpp LIBRARIES support::maps support::metrics)
