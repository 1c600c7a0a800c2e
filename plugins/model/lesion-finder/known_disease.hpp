// What a few labelled diseased eyes add: a ridge regression of the label on a summary of the eye.
#pragma once

#include "torch/networks/parameters.hpp"

namespace fovea::lesion_finder {

/// `summaries` has a row for each eye, and `diseased` is 1 or 0 for each. Returns a slope for each column, and last a
/// constant. They are scaled so that a healthy eye which was left out of the fit gives a mean of 0 and a deviation
/// of 1.
at::Tensor fit_known_disease(const at::Tensor& summaries, const at::Tensor& diseased);

} // namespace fovea::lesion_finder
