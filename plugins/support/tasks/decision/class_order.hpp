// The order of a model's outputs is often an accident of sorting, and need not be that of the grades.
#pragma once

#include "tasks/pipeline/decision.hpp"

#include <fovea/host.hpp>

namespace fovea::pipeline {

/// For each answer, its place among the grades; empty if nobody has stated their order. `stated` names the answers from
/// the lowest grade up, or is empty. Throws an InputError unless it names each once.
std::vector<int> grades_of(const Decision& decision, const std::vector<std::string>& stated);

/// For answers whose order is not known: says how to state it, with a warning if they sound like grades.
void ask_for_grades(Host host, const Decision& decision);

} // namespace fovea::pipeline
