#pragma once

#include "tasks/expectation/expected.hpp"

namespace fovea::expectation {

/// Says what a mismatch suggests, and what to set. It does not guess from the size of the differences: it tries
/// another class order on all the images, and other readings of the weights and preparations on a few, and sees which
/// agrees.
/// `ours` holds Fovea's rows, by image.
std::string likely_cause(Host host, pipeline::Setup& setup, const Expected& expected,
                         const std::map<std::size_t, std::vector<double>>& ours, double tolerance);

} // namespace fovea::expectation
