#pragma once

#include "tasks/pipeline/setup.hpp"

#include <fovea/run.hpp>

namespace fovea::pipeline {

/// What the searches of a run explore in. One that has finished images goes on as it began, on any machine.
std::string arithmetic_of(Run run, const Setup& setup);

} // namespace fovea::pipeline
