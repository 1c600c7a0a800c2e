// The sections of the document, in their order.
#pragma once

#include "evidence.hpp"
#include "tasks/results/tables.hpp"

#include <fovea/task.hpp>

namespace fovea::document {

using results::add;

/// What only the authors know. Each is empty unless they say.
struct Statements {
    std::string intended_use;
    std::string population;
    std::string reference_standard;
};

/// The model, its training, the data and the operating point.
void add_methods(Summary& summary, const Runs& runs, const Statements& statements);
/// Accuracy by photograph, patient and stratum; errors; rejections; calibration; robustness; the comparison;
/// the gates; and how the intervals were made.
void add_results(Summary& summary, const Runs& runs);
/// What the runs do not show, and where each topic of the reporting guidelines is answered.
void add_limits(Summary& summary, const Runs& runs, const Statements& statements);

} // namespace fovea::document
