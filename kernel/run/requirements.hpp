#pragma once

#include <fovea/params.hpp>

namespace fovea::kernel {

/// One [[require]]: a gate for scripts, which must hold for every result that it selects.
struct Requirement {
    std::string figure;
    std::optional<double> min;
    std::optional<double> max;
    std::string perturbation;
    std::optional<double> strength;
    std::string optimizer;
    std::string source;
    std::string model;

    static void declare(Params<Requirement>& params);
};

/// A line for each miss. A figure that is undefined or unknown misses, and so does a gate that selects nothing.
std::vector<std::string> missed_requirements(const std::vector<Requirement>& requirements, const Value& summary);

/// `gates` of summary.json: each `requirement` in words, whether it `passed`, the `values` judged, and its `misses`.
Value judge_requirements(const std::vector<Requirement>& requirements, const Value& summary);

} // namespace fovea::kernel
