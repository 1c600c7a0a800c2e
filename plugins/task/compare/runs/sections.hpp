// The parts of the report on finished runs. Each adds its blocks, and its keys of summary.json.
#pragma once

#include "options.hpp"
#include "runs/pairs.hpp"

#include <fovea/task.hpp>

namespace fovea::compare {

Summary report_runs(Run run, const Options& options);

/// Two or three sentences on the pair that differs most.
std::string finding_of(const Comparison& comparison, const std::vector<PairTest>& tests);

/// Each model's own figures, as plots and then as tables.
void add_results(Summary& summary, const Comparison& comparison, std::uint64_t seed);
/// For each pair of single models, as taken: the AUC of disease, and each usual figure that has no other test.
void add_differences(Summary& summary, const Comparison& comparison, std::uint64_t seed);
/// A sentence on the first pair's Dice or mean error; empty if it has neither.
std::string difference_in_words(const Comparison& comparison, std::uint64_t seed);
void add_transitions(Summary& summary, const Comparison& comparison);
/// Also writes images.csv.
void add_each_image(Summary& summary, const Comparison& comparison, Run run);

} // namespace fovea::compare
