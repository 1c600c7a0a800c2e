#pragma once

#include "tasks/pipeline/records/predict_images.hpp"
#include "trust.hpp"

namespace fovea::predict {

/// For a calibrated detector that makes maps: what lays each over its photograph, in maps/. Otherwise empty.
pipeline::Annotate map_writer(Run run, pipeline::Setup& setup);

/// The photographs by `trust`, which may be empty, and then from the highest score down; last those that were not
/// assessed. Writes worklist.csv, and adds the same to the report, with the first maps.
void add_worklist(Summary& summary, const results::RecordedAnswers& answers, const Trusts& trust);

} // namespace fovea::predict
