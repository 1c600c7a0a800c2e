find_package(OpenSSL REQUIRED)
fovea_add_support(files SOURCES bytes.cpp csv_writer.cpp hash.cpp json.cpp PRIVATE nlohmann_json::nlohmann_json OpenSSL::Crypto)
