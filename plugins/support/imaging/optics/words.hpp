// Numbers as they stand in a perturbation's description of its range.
#pragma once

#include <string>

namespace fovea::optics {

/// To two digits, or to the nearest whole number if that has more: "0.35", "9", "108".
std::string rounded(double number);

/// "35%" for 0.35.
std::string percent(double share);

} // namespace fovea::optics
