#pragma once

#include "imaging/formats.hpp"

namespace fovea::imaging {

/// The images in and below a folder, as sorted paths relative to it. A file counts by its extension, or else by its
/// first bytes; hidden entries and the litter of file managers do not. Links are followed, except into a loop.
std::vector<std::string> list_images(const std::filesystem::path& folder, const Formats& formats);

/// The last part of a path.
std::string_view file_name(std::string_view name);

} // namespace fovea::imaging
