#pragma once

#include "variants/variant.hpp"

#include <fovea/task.hpp>

namespace fovea::compare {

/// Also writes folds.csv.
Summary report_variants(Run run, const Options& options, const std::vector<Variant>& variants);

} // namespace fovea::compare
