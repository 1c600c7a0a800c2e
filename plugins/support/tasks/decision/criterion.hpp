// The third part of a decision: by what margin an answer still holds. A search sees nothing else.
#pragma once

#include "tasks/decision/rule.hpp"

#include <algorithm>

namespace fovea::decision {

struct Judgement {
    double margin = undefined; ///< of the true answer; at or below 0 the answer is changed
    int answer = 0;
};

struct Criterion {
    virtual ~Criterion() = default;
    virtual Judgement judge(const Rule& rule, Outputs outputs, int truth) const = 0;
};

/// The true answer holds by its lead over the strongest other.
struct SameAnswer : Criterion {
    Judgement judge(const Rule& rule, Outputs outputs, int truth) const override {
        Numbers all = rule.evidence(outputs);
        const double own = std::exchange(all.at(truth), -std::numeric_limits<double>::infinity());
        const auto rival = std::ranges::max_element(all);
        return {own - *rival, own > *rival ? truth : static_cast<int>(rival - all.begin())};
    }
};

} // namespace fovea::decision
