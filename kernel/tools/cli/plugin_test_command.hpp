#pragma once

#include "kernel/tools/cli/commands.hpp"

namespace fovea::kernel {

/// `fovea plugin test`.
Command plugin_test_command();

} // namespace fovea::kernel
