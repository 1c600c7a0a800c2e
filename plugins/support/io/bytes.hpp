#pragma once

#include <filesystem>
#include <string>

namespace fovea::files {

/// A whole file. Throws an InputError that names it if it cannot be read.
std::string read_bytes(const std::filesystem::path& path);

} // namespace fovea::files
