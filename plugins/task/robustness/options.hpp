#pragma once

#include "pipeline/setup.hpp"

namespace fovea::robustness {

struct Options : pipeline::SetupOptions {
    std::vector<Value> perturbation;
    std::vector<Value> optimizer;
    std::string stop = "verdict";
    int audit = 0;
    double recheck = 0;
    int chance = 0;
    bool critical = false;
    double critical_precision = 0.05;
    int pictures = 6;
    int maps = 1;

    bool stop_at_verdict() const { return stop == "verdict"; }
};

} // namespace fovea::robustness
