#pragma once

#include "fitting.hpp"

namespace fovea::calibrate {

/// `held` is empty if nothing could be held out.
Summary report(Host host, const calibration::Fitted& fitted, const Sample& sample, const std::optional<HeldOut>& held,
               std::vector<std::string> warnings, double confidence, std::uint64_t seed);

} // namespace fovea::calibrate
