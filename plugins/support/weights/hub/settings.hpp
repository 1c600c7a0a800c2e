#pragma once

#include <filesystem>
#include <string>

namespace fovea::hub {

/// What the environment says, in the variables that huggingface_hub and curl read.
struct Settings {
    std::string endpoint; ///< without a final slash
    std::string token;
    std::filesystem::path cache;
    bool offline = false;
    std::string certificates; ///< a bundle; empty for libcurl's own
    long patience = 0;        ///< seconds without a byte before a transfer counts as broken

    static Settings from_environment();
};

} // namespace fovea::hub
