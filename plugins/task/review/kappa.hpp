#pragma once

#include "numerics/metrics/bootstrap.hpp"

namespace fovea::review {

/// Both are undefined unless some subject has two raters.
struct RaterAgreement {
    double observed = undefined; ///< the chance that two raters of a subject agree
    double kappa = undefined;    ///< undefined too if only one category is ever used
};

/// Fleiss (1971), "Measuring nominal scale agreement among many raters". `counts[i][j]` raters put subject i into
/// category j. He has the same number of raters for each subject. Here it may vary: a subject counts alike however
/// many it has, and not at all with fewer than two.
RaterAgreement fleiss_kappa(const std::vector<std::vector<int>>& counts, metrics::Weights weights = {});

} // namespace fovea::review
