#pragma once

#include <fovea/blocks.hpp>

#include <span>

namespace fovea::metrics {

/// All is undefined unless both kinds of image occur.
struct AucDifference {
    double first = undefined;
    double second = undefined;
    blocks::Estimate difference = {}; ///< second - first; without an interval if no patient moves it
    double p = undefined;             ///< two-sided
};

/// Compares the AUCs of two scores of the same images: the test of DeLong, DeLong and Clarke-Pearson (1988), with
/// Obuchowski's (1997) variance, which sums over each of the `groups` and is theirs where each image stands alone.
AucDifference auc_difference(std::span<const double> first, std::span<const double> second,
                             std::span<const char> positive, std::span<const int> groups);

} // namespace fovea::metrics
