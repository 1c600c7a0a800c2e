// The release gate: whether each model is shown to be no worse than its baseline.
#pragma once

#include "runs/comparison.hpp"

#include <fovea/task.hpp>

namespace fovea::compare {

/// Throws an InputError unless the runs can be gated.
void check_gateable(const std::vector<ComparedRun>& entries);

/// Adds `no_worse` with its gate, `better`, `non_inferiority` and their section, and returns the verdict in words.
std::string add_release_gate(Summary& summary, const Comparison& comparison, double tolerance);

} // namespace fovea::compare
