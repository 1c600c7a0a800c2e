// Whether what is said to be 70% likely happens seven times in ten (Naeini, Cooper and Hauskrecht, 2015).
// Probabilities fall into ten bins of equal width, each closed at the top.
#pragma once

#include "numerics/metrics/bootstrap.hpp"

namespace fovea::metrics {

/// All are undefined for no images.
struct Reliability {
    double ece = undefined;   ///< the mean gap between a bin's probability and its share, weighted by its images
    double mce = undefined;   ///< the widest such gap
    double brier = undefined; ///< the mean squared error
};

Reliability reliability(std::span<const double> probabilities, std::span<const char> happened, Weights weights = {});

/// Each bin's share, with its interval, against its mean probability.
blocks::Plot reliability_diagram(std::span<const double> probabilities, std::span<const char> happened,
                                 std::span<const int> groups, const std::string& x_label, const std::string& y_label);

} // namespace fovea::metrics
