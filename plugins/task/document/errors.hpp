#pragma once

#include "tasks/results/rows.hpp"

#include <fovea/blocks.hpp>

namespace fovea::document {

/// For each label: how often the model is wrong, what it says instead, and how sure it then is.
blocks::Table errors_table(const results::Rows& answered, std::uint64_t seed);

} // namespace fovea::document
