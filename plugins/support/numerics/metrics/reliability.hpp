// Whether what is said to be 70% likely happens seven times in ten (Naeini, Cooper and Hauskrecht, 2015).
#pragma once

#include <fovea/blocks.hpp>

#include <span>

namespace fovea::metrics {

/// Probabilities fall into ten bins of equal width, each closed at the top. A bin's gap is that between its mean
/// probability and the share of its images for which the event happened.
///
/// Chance alone opens gaps, and resampling widens them again, so a bootstrap would never reach a true error of 0. The
/// intervals come from the uncertainty of each bin's share instead.
class Reliability {
public:
    /// `groups` gives each image's patient.
    Reliability(std::span<const double> probabilities, std::span<const char> happened, std::span<const int> groups);

    /// The mean gap, weighted by the bins' images. Undefined for no images.
    blocks::Estimate expected_error() const;
    /// The widest gap.
    blocks::Estimate maximum_error() const;
    /// Each bin's share, with its interval, against its mean probability.
    blocks::Plot diagram(const std::string& x_label, const std::string& y_label) const;

private:
    struct Bin {
        double weight = 0;      ///< its share of the images
        double probability = 0; ///< their mean
        double patients = 0;    ///< their effective number
        double share = 0;
    };

    std::vector<Bin> bins_; ///< those that hold any
};

} // namespace fovea::metrics
