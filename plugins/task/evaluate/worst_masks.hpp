// The masks of least Dice, drawn over the true ones.
#pragma once

#include "tasks/results/recorded_answers.hpp"

namespace fovea::evaluate {

void save_worst_masks(pipeline::Setup& setup, const results::RecordedAnswers& answers);
void add_worst_masks(Summary& summary, const results::RecordedAnswers& answers);

} // namespace fovea::evaluate
