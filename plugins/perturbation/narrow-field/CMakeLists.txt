fovea_add_plugin(perturbation-narrow-field SOURCES narrow_field.cpp LIBRARIES support::fault)
