#pragma once

#include <fovea/value.hpp>

#include <filesystem>

namespace fovea::kernel {

/// The format of the manifests that this release writes.
inline constexpr int manifest_format = 1;

/// Loads a plugin's library for good: LibTorch does not survive being unloaded.
const fovea_plugin& load_plugin(const std::filesystem::path& library);

/// A plugin's declaration, with its kind, name and ABI version.
Value manifest_of(const fovea_plugin& plugin);

std::filesystem::path manifest_path(std::filesystem::path library);

} // namespace fovea::kernel
