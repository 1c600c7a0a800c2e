// Each model's figures by patient and by stratum.
#pragma once

#include "runs/grid.hpp"

#include <fovea/task.hpp>

namespace fovea::compare {

/// `patients` and `strata` of a result, as far as they are known.
Value clinic_figures(const std::vector<ImageResult>& images, std::uint64_t seed);

/// From the summary's `results` that have them.
void add_clinic_tables(Summary& summary);

} // namespace fovea::compare
