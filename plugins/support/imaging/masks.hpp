#pragma once

#include <fovea/dataset.hpp>

namespace fovea::imaging {

/// Gives each item the mask in `folder` that has its name, extension aside: at the same relative path, or else the
/// only one anywhere. An item may have none. Items that are themselves among the masks are removed.
void attach_masks(std::vector<Item>& items, const std::filesystem::path& folder);

} // namespace fovea::imaging
