// A detector beside the colour baseline that its training left.
#pragma once

#include "cases.hpp"
#include "tasks/decision/colour_baseline.hpp"
#include "tasks/pipeline/records/predict_images.hpp"

namespace fovea::evaluate {

/// What adds the baseline's distance to an image's record; empty unless the model is a detector that has one.
pipeline::Annotate baseline_recorder(Host host, const pipeline::Setup& setup);

/// The column `colour_distance` of images.csv, if it was recorded.
std::vector<pipeline::Predictions::Column> baseline_column(const pipeline::Predictions& predictions);

/// Adds the figure `colour_baseline` and a section, with a warning if the detector ranks no better.
void add_baseline(Summary& summary, const pipeline::Predictions& predictions, const LabelledAnswers& cases,
                  std::uint64_t seed);

} // namespace fovea::evaluate
