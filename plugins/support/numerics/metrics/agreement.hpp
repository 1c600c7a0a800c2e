#pragma once

#include "numerics/metrics/bootstrap.hpp"

namespace fovea::metrics {

/// How well answers agree with the truth, by scikit-learn's definitions. All are undefined for no images.
struct Agreement {
    double accuracy = undefined;
    double f1_weighted = undefined;
    double f1_macro = undefined; ///< over the classes that occur, as truth or as answer
    double mcc = undefined;      ///< 0 if the truth or the answer is always the same
    /// Cohen's, with quadratic weights. An absent class keeps its place, so grades 0 and 2 are always two apart.
    double kappa = undefined;
};

/// Classes are counted from 0.
Agreement agreement(std::span<const int> truth, std::span<const int> answers, Weights weights = {});

} // namespace fovea::metrics
