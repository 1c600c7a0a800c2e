#pragma once

#include "calibration/calibration.hpp"
#include "sample.hpp"

namespace fovea::calibrate {

/// The threshold is the highest with the wanted sensitivity; without one, it is Youden's.
calibration::Fitted fit(const Calibrator& calibrator, const Sample& sample, std::optional<double> sensitivity);

/// What a calibrator says of scores that it was not fitted to.
struct HeldOut {
    std::vector<double> probabilities; ///< with the classes as frequent as in the sample
    std::vector<char> flagged;
};

HeldOut apply(Host host, calibration::Fitted fitted, const Sample& sample);

/// Ten-fold cross-validation of curve and threshold, with each patient in one fold and the diseased spread evenly.
/// Throws an InputError if the rest of some fold cannot be fitted.
HeldOut out_of_fold(Host host, const Calibrator& calibrator, const Sample& sample, std::optional<double> sensitivity,
                    std::uint64_t seed);

} // namespace fovea::calibrate
