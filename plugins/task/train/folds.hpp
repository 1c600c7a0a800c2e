// Cross-validation: each fold is a whole run of its own, in the sub-folder fold-N.
#pragma once

#include "tasks/recipe.hpp"

#include <fovea/task.hpp>

namespace fovea::train {

void run_folds(Host host, Run run, const recipe::Options& options);
Summary report_folds(Run run, const recipe::Options& options);

} // namespace fovea::train
