// The sections of the document, in their order.
#pragma once

#include "evidence.hpp"

#include <fovea/task.hpp>

namespace fovea::document {

/// What only the authors know. Each is empty unless they say.
struct Statements {
    std::string intended_use;
    std::string population;
    std::string reference_standard;
};

/// The model, its training, the data and the operating point.
void add_methods(Summary& summary, const Runs& runs, const Statements& statements);
/// Accuracy by photograph, patient and stratum; calibration; robustness; the comparison; the gates.
void add_results(Summary& summary, const Runs& runs);
/// What the runs do not show, and where each topic of the reporting guidelines is answered.
void add_limits(Summary& summary, const Runs& runs, const Statements& statements);

inline void add(Summary& summary, std::initializer_list<Value> blocks) {
    summary.blocks.insert(summary.blocks.end(), blocks);
}

} // namespace fovea::document
