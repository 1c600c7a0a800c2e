#pragma once

#include <fovea/grid.hpp>

namespace fovea::compare {

enum class Look { prepare, inspect };

/// Has each combination's task test its pairings, or look at its data too, and gives what they say: first the lines
/// that all share. Of runs that differ only in their seed, it tries the first.
std::vector<std::string> plan_of(Host host, const std::vector<Combination>& combinations, Look look = Look::prepare);

/// A plan with a last line, such as "runs: 6, which --shard can share out".
std::vector<std::string> with_count(std::vector<std::string> plan, const char* what, std::size_t count);

} // namespace fovea::compare
