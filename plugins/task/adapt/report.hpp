#pragma once

#include "choice.hpp"
#include "tasks/results/rows.hpp"

#include <fovea/task.hpp>

namespace fovea::adapt {

/// What was tried and kept, and what that gained. The choice was made on these rows.
Summary report(const results::Rows& labelled, const Choice& choice, std::uint64_t seed);

} // namespace fovea::adapt
