// The wrong answers that the model was surest of.
#pragma once

#include "cases.hpp"

namespace fovea::evaluate {

/// Saves them as the model saw them, so that the summary needs no data.
void save_mistakes(Run run, const pipeline::Setup& setup, const pipeline::Predictions& predictions,
                   const LabelledAnswers& cases);

/// A card for each whose picture was saved.
std::vector<Value> show_mistakes(Run run, const pipeline::Predictions& predictions, const LabelledAnswers& cases);

} // namespace fovea::evaluate
