#pragma once

#include "tasks/pipeline/setup.hpp"

namespace fovea::pipeline {

/// What a search for the worst case obeys. A task's Options derive from this, and declare the keys that it offers.
struct SearchOptions : SetupOptions {
    std::vector<Value> perturbation;
    std::vector<Value> optimizer;
    std::string stop = "verdict";
    int audit = 0;
    double recheck = 0;
    int chance = 0;
    bool critical = false;
    double critical_precision = 0.05;

    bool stop_at_verdict() const { return stop == "verdict"; }
};

} // namespace fovea::pipeline
