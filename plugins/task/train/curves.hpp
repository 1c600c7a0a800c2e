#pragma once

#include <fovea/blocks.hpp>

namespace fovea::train {

/// The learning curves, from the record of each epoch. Each figure has a plot of its own, since their scales differ.
std::vector<blocks::Plot> curves(const Value& epochs);

} // namespace fovea::train
