#pragma once

#include <string>
#include <vector>

namespace fovea::kernel {

/// Does what the words after `fovea` say, and returns the exit status.
int run_command_line(const std::vector<std::string>& words);

} // namespace fovea::kernel
