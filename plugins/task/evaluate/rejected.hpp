#pragma once

#include "cases.hpp"

namespace fovea::evaluate {

/// With a quality check: its section, and under `quality.referred` the figures over all the photographs when those
/// that it rejects are referred. `all` includes them. The summary must already have the figures of those that pass.
void add_rejected(Summary& summary, Run run, const pipeline::Predictions& all, const Evaluation& question,
                  std::uint64_t seed);

} // namespace fovea::evaluate
