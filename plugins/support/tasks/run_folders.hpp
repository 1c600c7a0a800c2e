#pragma once

#include <filesystem>
#include <set>

namespace fovea::runs {

/// The folders that a path with * and ? stands for. A part that exists as it is written is no pattern, so the folders
/// above may have brackets in their names.
std::set<std::filesystem::path> folders_matching(const std::filesystem::path& pattern);

} // namespace fovea::runs
