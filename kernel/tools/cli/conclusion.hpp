#pragma once

#include "kernel/core/run/results.hpp"
#include "kernel/tools/cli/commands.hpp"

namespace fovea::kernel {

/// Prints the outcome of the run in `folder`, and returns the exit status.
int conclude(const Arguments& arguments, const std::filesystem::path& folder, const Outcome& outcome, Console& console);

/// Reports each miss of a gate, and returns the exit status.
int report_misses(const std::vector<std::string>& misses, Console& console);

} // namespace fovea::kernel
