#pragma once

#include "kernel/tools/cli/commands.hpp"

namespace fovea::kernel {

/// Reads the words after a command's name. Nothing if the user asked for help, which is then printed.
std::optional<Arguments> parse_arguments(const Command& command, std::vector<std::string> words);

} // namespace fovea::kernel
