// A document is made to be handed over, and files are often named after patients. So it keeps the name of neither.
#pragma once

#include <fovea/dataset.hpp>

namespace fovea::document {

/// A run's config or summary, without the entries that can hold such names. A list of images becomes its length.
Value without_names(const Value& table);

/// The opening clause of each warning, since names and advice follow it. One that names anything even there is
/// withheld.
std::vector<std::string> shown_warnings(const std::vector<std::string>& warnings, const std::vector<Item>& items);

} // namespace fovea::document
