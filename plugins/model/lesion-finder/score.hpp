// How the evidence of an eye's parts becomes one score.
#pragma once

#include "fit.hpp"

#include <string_view>

namespace fovea::lesion_finder {

/// The two kinds of lesion together weigh 1.
struct Weights {
    double whole_eye = 0;
    double regions = 0;
    double known_disease = 0;
};

struct Score {
    double value = 0;
    std::string_view reason; ///< the part that adds most to it
};

/// -log p, where p is the chance that a healthy eye lies this many standard deviations above the mean, or more. The
/// tail is the logistic distribution's, since healthy eyes have more outliers than a normal one allows.
double surprisal(double deviations);

/// The weighted sum of the parts' surprisals, as in Fisher's method: a part that looks healthy takes nothing from one
/// that does not. `views` are the features of the eye's views, which a fit without `regions` does not read.
Score score_of(const Fit& fit, const at::Tensor& patches, const at::Tensor& views, const Weights& weights);

} // namespace fovea::lesion_finder
