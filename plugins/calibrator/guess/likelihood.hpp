#pragma once

#include "distribution.hpp"

#include <span>

namespace fovea::guess {

/// Fits each family by maximum likelihood, and keeps the likeliest. The scores must not all be equal.
/// As in CalibratR, the t is centred on the mean and has scale 1.
Distribution likeliest(std::span<const double> scores);

} // namespace fovea::guess
