find_package(CURL 7.85 REQUIRED)
fovea_add_support(hub SOURCES address.cpp client.cpp download.cpp repository.cpp settings.cpp PRIVATE support::files CURL::libcurl)
