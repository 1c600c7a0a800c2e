// Whether a second model is no worse than a first, within a tolerance, when both met the same images.
#pragma once

#include <fovea/blocks.hpp>

#include <span>

namespace fovea::metrics {

struct NonInferiority {
    blocks::Estimate difference = {}; ///< second - first, with its 95% interval
    std::size_t patients = 0;
    bool shown = false; ///< the interval lies above minus the tolerance
    bool worse = false; ///< it lies below
    /// How many patients would show it if their shares stayed as they are. Undefined if no number would.
    double patients_needed = undefined;
};

/// Each image has 0 or 1 on either side, or a mean of several, and `groups` gives its patient.
///
/// The interval is Tango's (1998) score interval, which keeps its width where few images differ or none does. How
/// alike a patient's images are cannot be learnt from so few, so they are taken to be as alike as can be: the sample
/// size is at most the number of patients.
NonInferiority non_inferiority(std::span<const double> first, std::span<const double> second,
                               std::span<const int> groups, double tolerance);

/// The same for a number such as Dice, with Student's interval at the variance between patients.
NonInferiority non_inferiority_of_means(std::span<const double> first, std::span<const double> second,
                                        std::span<const int> groups, double tolerance);

} // namespace fovea::metrics
