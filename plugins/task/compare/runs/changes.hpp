// The photographs on which a model does worse than its baseline, and those on which it does better.
#pragma once

#include "runs/comparison.hpp"

#include <fovea/host.hpp>
#include <fovea/task.hpp>

namespace fovea::compare {

/// Saves the first few of each kind from the runs' own data, if that is still there, so that the summary needs none.
void save_changed_pictures(Host host, Run run, const Comparison& comparison);

/// Also writes regressions.csv and fixes.csv.
void add_changes(Summary& summary, const Comparison& comparison, Run run);

} // namespace fovea::compare
