#pragma once

#include "tasks/pipeline/setup.hpp"

namespace fovea::pipeline {

/// Puts the photographs of these records to the setup again. Gives the name of one whose outputs or margins are no
/// longer as recorded, beyond rounding.
std::optional<std::string> changed_answer(Setup& setup, const std::vector<Value>& records);

} // namespace fovea::pipeline
