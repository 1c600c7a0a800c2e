// The wrong answers that the model was surest of.
#pragma once

#include "tasks/results/recorded_answers.hpp"

namespace fovea::evaluate {

/// Saves them as the model saw them, so that the summary needs no data.
void save_mistakes(const pipeline::Setup& setup, const results::RecordedAnswers& answers);

/// A card for each whose picture was saved.
void add_mistakes(Summary& summary, const results::RecordedAnswers& answers);

} // namespace fovea::evaluate
