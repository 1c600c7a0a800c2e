#pragma once

#include <fovea/blocks.hpp>

#include <span>

namespace fovea::metrics {

/// How many times each image counts. Empty means once each.
using Weights = std::span<const float>;

inline double weight_of(Weights weights, std::size_t image) {
    return weights.empty() ? 1 : weights[image];
}

/// Each figure that `measure` gives, with its 95% percentile interval over resamples of whole groups (of images, if
/// `groups` is empty). A figure that no resample moves, such as a perfect score, gets no interval: one of no width
/// would claim certainty.
std::vector<blocks::Estimate> bootstrap(std::size_t images, std::span<const int> groups, std::uint64_t seed,
                                        const std::function<std::vector<double>(Weights)>& measure);

/// Interpolates between order statistics, as R and NumPy do. Undefined for no values.
double quantile(std::vector<double> values, double share);

} // namespace fovea::metrics
