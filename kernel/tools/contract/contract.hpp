// Checks that a plugin keeps the contract of its kind, as the comments of sdk/include/fovea/abi state it.
#pragma once

#include "kernel/tools/contract/checks.hpp"

#include <filesystem>

namespace fovea::kernel::contract {

struct Request {
    std::filesystem::path library;
    std::vector<std::string> options;           ///< each key=value
    std::vector<std::filesystem::path> folders; ///< where the plugins that it owns are found
    std::filesystem::path scratch;              ///< an empty folder
    int threads = 1;
};

/// Loads the library and takes over standard output, so it belongs in a child; see `run_apart`.
void check_plugin(const Checks& checks, const Request& request);

} // namespace fovea::kernel::contract
