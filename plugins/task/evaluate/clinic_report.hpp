// The sections that a clinic asks for. Each adds its blocks, and its figures if it has any of its own.
#pragma once

#include "figures.hpp"

namespace fovea::evaluate {

/// The threshold, and what it means photograph by photograph and patient by patient.
void add_operating_point(Summary& summary, const Evaluation& question, const Figures& figures);

void add_strata(Summary& summary, const pipeline::ImageRecords& recorded, const LabelledAnswers& cases,
                const Evaluation& question, std::uint64_t seed);

} // namespace fovea::evaluate
