#pragma once

#include <fovea/value.hpp>

namespace fovea::kernel {

/// Rows of cells in aligned columns. `right` marks the columns that are set flush right.
std::string align(const std::vector<std::vector<std::string>>& rows, const std::vector<bool>& right = {});

/// A table block (see blocks.hpp) for the terminal. Intervals are left to the report.
std::string text_table(const Value& block);

} // namespace fovea::kernel
