// What a grid keeps of its runs.
#pragma once

#include <fovea/grid.hpp>

namespace fovea::compare {

/// One result of one run, or the mean of several.
struct GridResult {
    const Combination* run;
    Value subject; ///< what tells it from its run's other results, such as the `perturbation`
    Value figures; ///< numbers, their `intervals`, and the same for each of the `sources`
};

Value without_seed(const Value& table);

/// Runs the combinations, and records the results of each.
void run_grid(Host host, Run run, const std::vector<Combination>& combinations);

struct GridResults {
    /// Refers to `combinations`.
    GridResults(Run run, const std::vector<Combination>& combinations);

    std::vector<GridResult> all;
    std::vector<const Combination*> finished;
};

/// One for each set of results that differ only in their seed, with the number of `seeds`, Student's `intervals` and
/// `standard_deviations`. A figure that one of the seeds lacks is undefined.
std::vector<GridResult> means_over_seeds(const std::vector<GridResult>& results);

/// One for each source of each result.
std::vector<GridResult> by_source(const std::vector<GridResult>& results);

/// The keys of the numbers that any of them has, in their order.
std::vector<std::string> figure_keys(const std::vector<GridResult>& results);

} // namespace fovea::compare
