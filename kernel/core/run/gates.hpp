#pragma once

#include "kernel/core/config/requirement.hpp"

namespace fovea::kernel {

/// A line for each miss. A figure that is undefined or unknown misses, and so does a gate that selects nothing.
std::vector<std::string> missed_requirements(const std::vector<Requirement>& requirements, const Value& summary);

/// `gates` of summary.json: each `requirement` in words, whether it `passed`, the `values` judged, and its `misses`.
Value judge_requirements(const std::vector<Requirement>& requirements, const Value& summary);

} // namespace fovea::kernel
