#pragma once

#include "kernel/core/config/config.hpp"

namespace fovea::kernel {

/// `gates` of summary.json: each `requirement` in words, whether it `passed`, the `values` judged, and its `misses`.
/// A figure that is undefined or unknown misses, and so does a gate that selects nothing.
Value judge_requirements(const std::vector<Requirement>& requirements, const Value& summary);

/// The same for the run in `folder`: the gates of its config and of its task, and those of each run of its grid.
Value judge_run(const Config& config, const std::filesystem::path& folder, const Value& summary,
                const Value& of_task = {});

/// A line for each miss of these gates.
std::vector<std::string> misses_of(const Value& gates);

} // namespace fovea::kernel
