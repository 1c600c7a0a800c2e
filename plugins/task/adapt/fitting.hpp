// Fits a head to a few labels. The healthy and the diseased count alike, however many there are of each.
#pragma once

#include "tasks/home/head.hpp"

namespace fovea::adapt {

using home::Head;
using home::Numbers;

struct Example {
    Numbers inputs;
    bool diseased = false;
};

using Examples = std::vector<Example>;

/// For each example, the margin by which a score above 0 for disease is right, as a number from 0 to 1. With some
/// fifty examples, it tells two heads apart far more steadily than a count of the right answers.
Numbers soft_hits(const Numbers& scores, const std::vector<bool>& diseased);

/// Weights that add up to a half on each side.
Numbers balancing_weights(const std::vector<bool>& diseased);

/// The same head, with the offset that gives the most soft hits.
Head fit_threshold(Head head, const Examples& examples);

/// Ridge regression. `channels` says how many inputs each layer gives, so that the layers weigh alike.
Head fit_ridge(Head head, const std::vector<int>& channels, const Examples& examples);

} // namespace fovea::adapt
