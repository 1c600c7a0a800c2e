#pragma once

#include <span>
#include <string>

namespace fovea::html {

/// The fewest decimals, up to `most`, that show all the values in full.
int decimals_for(std::span<const double> values, int most);

/// Plain text in a column's format; `decimals` serves "number". Rounding never turns a small figure into 0, nor a
/// share short of all into 100%. report.js has its twin.
std::string format_number(double value, std::string_view format, int decimals = 0);

} // namespace fovea::html
