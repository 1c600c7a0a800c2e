#pragma once

#include "kernel/tools/cli/commands.hpp"

namespace fovea::kernel {

/// `fovea table`: prints the main table of a finished run, whose folder stays untouched.
int table_command(const Arguments& arguments, const Catalogue& catalogue, Console& console);

} // namespace fovea::kernel
