fovea_add_plugin(perturbation-camera-colour SOURCES camera_colour.cpp LIBRARIES support::fault)
