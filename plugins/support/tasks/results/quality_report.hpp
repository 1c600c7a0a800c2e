// What every task with a quality check says of the photographs that it rejects as taken.
#pragma once

#include "tasks/results/recorded_answers.hpp"

namespace fovea::results {

/// Saves a few of them as the check saw them, so that the summary needs no data. Nothing without a check.
void save_rejected(Run run, const pipeline::Setup& setup, const pipeline::DecisionOptions& options);

/// How many of the assessed photographs were rejected: in all, for each reason, and in each subgroup.
Value rejection_figures(const Rows& assessed, std::uint64_t seed);
/// A row for all of them, and one for each subgroup, from those figures.
blocks::Table rejections_table(const Value& figures);

/// Adds the figure `quality` and a section, and opens the finding with the share rejected, followed by `sequel`.
/// Nothing without a check.
void add_quality_check(Summary& summary, const RecordedAnswers& answers, std::uint64_t seed, const std::string& sequel);

} // namespace fovea::results
