#pragma once

#include "tasks/recipe.hpp"

#include <algorithm>

namespace fovea::compare {

/// A [[run]] table: finished runs, and what to call them.
struct RunOptions {
    std::vector<std::filesystem::path> path;
    std::string model;
    std::string data;
    std::string group;
    std::string baseline;

    static void declare(Params<RunOptions>& params) {
        params.add("path", &RunOptions::path, "The folders of finished runs; * and ? match any name").required();
        params.add("model", &RunOptions::model, "What the results call their model");
        params.add("data", &RunOptions::data, "What the results call their data set");
        params.add("group", &RunOptions::group, "The models of a group are averaged, and tested against other groups");
        params.add("baseline", &RunOptions::baseline, "A model that this one is tested against");
    }
};

struct Options : recipe::Options {
    Value grid; ///< this and the next hold the host's Combinations
    std::vector<Value> variant;
    std::filesystem::path paths_from = ".";
    std::vector<std::filesystem::path> runs;
    std::vector<RunOptions> run;
    std::string baseline;
    std::optional<double> tolerance;

    bool of_runs() const { return !runs.empty() || !run.empty(); }
    /// Whether each pair has an old side and a new one, and so regressions and fixes.
    bool has_baselines() const {
        const auto names_one = [](const RunOptions& each) { return !each.baseline.empty(); };
        const auto names_group = [](const RunOptions& each) { return !each.group.empty(); };
        return !baseline.empty() || (std::ranges::any_of(run, names_one) && std::ranges::none_of(run, names_group));
    }
};

} // namespace fovea::compare
