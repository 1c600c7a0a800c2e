#pragma once

#include "options.hpp"
#include "tasks/search/plan.hpp"

#include <fovea/run.hpp>

namespace fovea::robustness {

using pipeline::Plan;

/// Once every image has its verdicts: picks each perturbation's worst cases, saves their pictures, and maps the
/// margin around the very worst. Doing this last keeps pictures out of the search, and their number small.
void record_gallery(Host host, Run run, const Options& options, pipeline::Setup& setup, const Plan& plan);

} // namespace fovea::robustness
