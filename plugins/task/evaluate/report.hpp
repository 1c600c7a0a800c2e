#pragma once

#include "tasks/results/recorded_answers.hpp"

namespace fovea::evaluate {

/// The figures of the answered photographs; the finding, the plots and the tables; and the operating point.
Summary report(const results::RecordedAnswers& answers, std::uint64_t seed);

/// With a quality check: its section, and under `quality.referred` the figures over all the photographs when those
/// that it rejects are referred.
void add_rejected(Summary& summary, const results::RecordedAnswers& answers, std::uint64_t seed);

void add_strata(Summary& summary, const results::Rows& rows);
void add_each_image(Summary& summary, const results::Rows& rows);

} // namespace fovea::evaluate
