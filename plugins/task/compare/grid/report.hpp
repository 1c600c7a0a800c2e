#pragma once

#include <fovea/grid.hpp>
#include <fovea/task.hpp>

namespace fovea::compare {

/// Writes grid.csv too.
Summary report_grid(Run run, const std::vector<Combination>& combinations);

} // namespace fovea::compare
