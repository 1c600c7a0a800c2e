// What is installed with the program. The build tree has the same shape.
#pragma once

#include <filesystem>
#include <vector>

namespace fovea::kernel {

/// A path within the installation, such as "share/fovea/configs". It starts from the program's own file, so an
/// installation can be moved, and called through a link.
std::filesystem::path installed(const std::filesystem::path& below);

/// The folders given, then those in FOVEA_PLUGIN_PATH, then the installed one. Never the working directory.
std::vector<std::filesystem::path> search_path(const std::vector<std::string>& given);

/// Libraries that `./dev install` copied would look for their data files where they were built. This sets the
/// variables that point them to the copies, unless the user has. Call it before any thread starts.
void point_libraries_to_their_data();

} // namespace fovea::kernel
