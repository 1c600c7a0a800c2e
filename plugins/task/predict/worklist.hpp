#pragma once

#include "pipeline/predictions.hpp"

namespace fovea::predict {

/// For a calibrated detector that makes maps: what lays each over its photograph, in maps/. Otherwise empty.
pipeline::Annotate map_writer(Run run, pipeline::Setup& setup);

/// For a calibrated detector: the photographs from the highest score down, then those that were not assessed.
/// Writes worklist.csv, and adds the same to the report, with the first maps.
void add_worklist(Run run, const pipeline::Predictions& predictions, Summary& summary);

} // namespace fovea::predict
