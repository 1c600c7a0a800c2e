#pragma once

#include <span>
#include <vector>

namespace fovea::partition {

/// The `count` corners of the unit cube where a plane with this gradient is lowest, or all if there are fewer:
/// one after another, the lowest first. It takes time in proportion to `count`, not to the number of corners.
std::vector<double> lowest_corners(std::span<const double> gradient, std::size_t count);

} // namespace fovea::partition
