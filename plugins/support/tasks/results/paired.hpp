#pragma once

#include "tasks/results/figure.hpp"

namespace fovea::results {

/// All is undefined unless both sides have the figure.
struct Difference {
    double first = undefined;
    double second = undefined;
    blocks::Estimate change = {}; ///< second - first
    double p = undefined;         ///< two-sided
};

/// Whether any figure differs between two models. The rows are of the same photographs, in the same order.
///
/// A share gets the sign test over patients and Tango's interval. For any other figure the patients are resampled: its
/// interval is their percentiles, and its test a normal one at their variance.
Difference difference(const Figure& figure, const Rows& first, const Rows& second, std::uint64_t seed);

} // namespace fovea::results
