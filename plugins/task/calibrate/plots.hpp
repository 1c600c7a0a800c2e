#pragma once

#include "sample.hpp"
#include "tasks/decision/calibration.hpp"

namespace fovea::calibrate {

/// The probability of disease at evenly spaced scores that span the sample.
blocks::Series curve_of(Host host, const calibration::Fitted& fitted, const Sample& sample);

/// Each class's histogram, under its fitted density if the calibrator has one.
blocks::Plot score_plot(Host host, const calibration::Fitted& fitted, const Sample& sample);
blocks::Plot curve_plot(const blocks::Series& curve, const calibration::Fitted& fitted);

} // namespace fovea::calibrate
