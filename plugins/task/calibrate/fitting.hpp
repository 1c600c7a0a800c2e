#pragma once

#include "sample.hpp"
#include "tasks/decision/calibration.hpp"

namespace fovea::calibrate {

/// What the threshold is to achieve.
struct Target {
    std::optional<double> sensitivity; ///< without one, the threshold is Youden's
    std::optional<double> confidence;  ///< that it holds in the population; without one, it holds in the sample
};

/// The sensitivity that a threshold has at least, with this confidence, if it finds this share of the sample's diseased
/// eyes. It is the tolerance limit of an order statistic (Wilks, 1941), with a patient's eyes counted as one.
double assured_sensitivity(const Sample& sample, double share, double confidence);

/// Throws an InputError that names `origin` if the sample has too few diseased patients for the target's confidence.
void refuse_unreachable(const Sample& sample, const Target& target, const std::string& origin);

/// The threshold is the highest that meets the target, or if none does, the highest that finds every diseased eye.
calibration::Fitted fit(const Calibrator& calibrator, const Sample& sample, const Target& target);

/// What a calibrator says of scores that it was not fitted to.
struct HeldOut {
    std::vector<double> probabilities; ///< with the classes as frequent as in the sample
    std::vector<char> flagged;
};

HeldOut apply(Host host, calibration::Fitted fitted, const Sample& sample);

/// Ten-fold cross-validation of curve and threshold, with each patient in one fold and the diseased spread evenly.
/// Throws an InputError if the rest of some fold cannot be fitted.
HeldOut out_of_fold(Host host, const Calibrator& calibrator, const Sample& sample, const Target& target,
                    std::uint64_t seed);

} // namespace fovea::calibrate
