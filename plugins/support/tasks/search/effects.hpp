#pragma once

#include <span>
#include <vector>

namespace fovea::pipeline {

/// How far a function swings along each axis of the unit cube, judged from samples that were taken for another
/// purpose: the range of that axis's parabola in a least-squares fit of one parabola for each axis.
/// `points` holds one point after another. Empty if there are too few samples.
std::vector<double> axis_effects(std::span<const double> points, std::span<const double> values);

} // namespace fovea::pipeline
