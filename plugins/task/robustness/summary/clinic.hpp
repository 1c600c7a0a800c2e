// Figures by patient and by stratum, as taken and under attack.
#pragma once

#include "summary/findings.hpp"

namespace fovea::robustness {

/// `patients` for some images in one case. Null unless the patients, their labels and what is healthy are known.
Value patient_figures(const Findings& findings, std::size_t case_index, const std::vector<std::size_t>& images);
/// For all the images.
Value patient_figures(const Findings& findings, std::size_t case_index);

/// `worst_strata` of one case; null without strata.
Value worst_strata(const Findings& findings, std::size_t case_index);

} // namespace fovea::robustness
