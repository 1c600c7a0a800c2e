// A detector beside the colour baseline that its training left.
#pragma once

#include "tasks/pipeline/records/predict_images.hpp"
#include "tasks/results/recorded_answers.hpp"

namespace fovea::evaluate {

/// What adds the baseline's distance to an image's record; empty unless the model is a detector that has one.
pipeline::Annotate baseline_recorder(Host host, const pipeline::Setup& setup);

/// The column `colour_distance` of images.csv, if it was recorded.
std::vector<results::RecordedAnswers::Column> baseline_column(const results::RecordedAnswers& answers);

/// Adds the figure `colour_baseline` and a section, with a warning if the detector ranks no better.
void add_baseline(Summary& summary, const results::RecordedAnswers& answers, std::uint64_t seed);

} // namespace fovea::evaluate
