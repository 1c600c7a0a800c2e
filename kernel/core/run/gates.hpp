#pragma once

#include "kernel/core/config/requirement.hpp"

namespace fovea::kernel {

/// The config's, and then those of the task's summary that it does not state already.
std::vector<Requirement> with_task_requirements(std::vector<Requirement> written, const Value& of_task);

/// A line for each miss. A figure that is undefined or unknown misses, and so does a gate that selects nothing.
std::vector<std::string> missed_requirements(const std::vector<Requirement>& requirements, const Value& summary);

/// `gates` of summary.json: each `requirement` in words, whether it `passed`, the `values` judged, and its `misses`.
Value judge_requirements(const std::vector<Requirement>& requirements, const Value& summary);

} // namespace fovea::kernel
