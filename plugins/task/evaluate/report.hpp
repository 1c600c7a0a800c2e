#pragma once

#include "figures.hpp"

namespace fovea::evaluate {

/// The finding, the figures and their plots, and the table for the terminal. `sources` has one entry for each source.
Summary report(const LabelledAnswers& cases, const Evaluation& question, const Figures& figures,
               const std::vector<Estimates>& sources);

blocks::Table each_image(const pipeline::Predictions& predictions, const LabelledAnswers& cases,
                         const Evaluation& question);

} // namespace fovea::evaluate
