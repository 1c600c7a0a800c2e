// What every task with a quality check says of the photographs that it rejects as taken.
#pragma once

#include "tasks/pipeline/setup.hpp"

#include <fovea/task.hpp>

namespace fovea::pipeline {

/// Saves a few of them as the check saw them, so that the summary needs no data. Nothing without a check.
void save_rejected(Run run, const Setup& setup);

/// Adds the figure `quality` and a section, and opens the finding with the share rejected, followed by `sequel`.
/// Nothing without a check.
void add_quality_check(Run run, std::uint64_t seed, const std::string& sequel, Summary& summary);

} // namespace fovea::pipeline
