fovea_add_plugin(optimizer-auto SOURCES auto.cpp LIBRARIES support::kriging)
