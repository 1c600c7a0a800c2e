#pragma once

#include <fovea/blocks.hpp>

#include <functional>
#include <span>

namespace fovea::metrics {

/// How many times each image counts. Empty means once each.
using Weights = std::span<const float>;
/// Some figures of the images, at these weights.
using Measure = std::function<std::vector<double>(Weights)>;

inline double weight_of(Weights weights, std::size_t image) {
    return weights.empty() ? 1 : weights[image];
}

/// Undefined for no values.
double mean(std::span<const double> values, Weights weights = {});

/// Interpolates between order statistics, as R and NumPy do. Undefined for no values.
double quantile(std::vector<double> values, double share);

/// One figure, and what it came to in each resample in which it is defined.
struct Resampled {
    double value = undefined;
    std::vector<double> values = {};

    double variance() const;
    /// The 95% percentile interval. A figure that no resample moves gets none: one of no width would claim certainty.
    blocks::Estimate by_percentiles() const;
    /// For a figure that lies within `range`: Wilson's 95% interval, at the number of trials that would vary as much.
    /// Percentiles are too narrow near a perfect score, since a resample holds no error that the sample lacks. So one
    /// unseen error is allowed for, which would move the figure by `step`, as a share of the range.
    blocks::Estimate within(Range range, double step) const;
};

/// Each figure that `measure` gives, over resamples of whole groups (of images, if `groups` is empty).
std::vector<Resampled> resample(std::size_t images, std::span<const int> groups, std::uint64_t seed,
                                const Measure& measure);

/// The same, with percentile intervals.
std::vector<blocks::Estimate> bootstrap(std::size_t images, std::span<const int> groups, std::uint64_t seed,
                                        const Measure& measure);

} // namespace fovea::metrics
