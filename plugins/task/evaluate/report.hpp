#pragma once

#include "figures.hpp"

namespace fovea::evaluate {

/// The finding, the figures and their plots, and the table for the terminal. `sources` has one entry for each source.
Summary report(const Cases& cases, const Question& question, const Figures& figures,
               const std::vector<Estimates>& sources);

blocks::Table each_image(const pipeline::Predictions& predictions, const Cases& cases, const Question& question);

} // namespace fovea::evaluate
