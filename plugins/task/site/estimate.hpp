// A clinic's own figures from a few labels. The model's answer is known for every photograph, so a sample that is
// spread evenly over its scores, and weighted by them, tells more than a random one does.
#pragma once

#include "tasks/results/rows.hpp"

namespace fovea::site {

/// So many of the answered photographs at even steps through the model's scores, from a random start. They are listed
/// in a random order, which tells a grader nothing of the answer, and leaves any first part a fair sample.
results::Rows to_label(const results::Rows& answered, std::size_t count, std::uint64_t seed);

/// `sensitivity`, `specificity`, `auc` and `accuracy` of all the answered photographs, with `intervals`, from those
/// that have a label. These are weighted so that each band of scores counts as much as it does among all (Holt and
/// Smith, 1979). So they may have been chosen by their scores in any way.
Value estimate(const results::Rows& answered, std::uint64_t seed);

} // namespace fovea::site
