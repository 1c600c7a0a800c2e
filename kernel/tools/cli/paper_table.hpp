// A table block (see blocks.hpp) with its intervals, for a paper or a spreadsheet.
#pragma once

#include <fovea/value.hpp>

namespace fovea::kernel {

std::string markdown_table(const Value& block);
/// A `tabular` for the package booktabs. The caption is a comment.
std::string latex_table(const Value& block);
/// Numbers are not rounded for reading, and each end of an interval has a column.
std::string csv_table(const Value& block);

} // namespace fovea::kernel
