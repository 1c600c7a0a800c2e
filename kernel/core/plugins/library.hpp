#pragma once

#include <fovea/value.hpp>

#include <filesystem>

namespace fovea::kernel {

/// The format of the manifests that this release writes.
inline constexpr int manifest_format = 1;

/// An installation that leaves a library out keeps its manifest, and a text file with this extension in its place,
/// which says how to get it.
inline constexpr const char* absent_extension = ".absent";

/// The text of that file; empty unless the library was left out.
std::string how_to_get(const std::filesystem::path& library);

/// Loads a plugin's library for good: LibTorch does not survive being unloaded.
const fovea_plugin& load_plugin(const std::filesystem::path& library);

/// A plugin's declaration, with its kind, name and ABI version.
Value manifest_of(const fovea_plugin& plugin);

std::filesystem::path manifest_path(std::filesystem::path library);

} // namespace fovea::kernel
