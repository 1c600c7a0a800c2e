fovea_add_test(hub SANITIZED SOURCES hub.cpp server.cpp LIBRARIES support::files support::weights)
fovea_add_test(hub-download NETWORK SOURCES download.cpp LIBRARIES support::hub support::weights)
