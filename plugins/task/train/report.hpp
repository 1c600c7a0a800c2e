#pragma once

#include "tasks/recipe.hpp"

#include <fovea/task.hpp>

namespace fovea::train {

/// Of one model's training, finished or not. Writes images.csv.
Summary report(Run run, const recipe::Options& options);

} // namespace fovea::train
