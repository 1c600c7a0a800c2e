// Writes a plugin's declaration beside its library, so that `fovea` can list and check it without loading it.
#include "kernel/core/io/files.hpp"
#include "kernel/core/io/json.hpp"
#include "kernel/core/plugins/library.hpp"

#include <iostream>

int main(int argc, char** argv) try {
    using namespace fovea::kernel;
    if (argc != 2) throw fovea::InputError("usage: fovea-manifest LIBRARY");
    const std::filesystem::path library = argv[1];
    write_atomically(manifest_path(library), write_json(manifest_of(load_plugin(library)), 2) + '\n');
    return 0;
} catch (const std::exception& error) {
    std::cerr << "error: " << error.what() << '\n';
    return 1;
}
