#pragma once

#include "pipeline/predictions.hpp"

namespace fovea::predict {

/// For a calibrated detector: the photographs from the highest score down, then those that were not assessed.
/// Writes worklist.csv, and returns the same for the report.
blocks::Table write_worklist(Run run, const pipeline::Predictions& predictions);

} // namespace fovea::predict
