#include "tasks/search/exploration.hpp"

#include <cmath>

namespace fovea::pipeline {
namespace {

/// The allowance, in root mean squares of the errors.
constexpr double deviations = 4;
/// Until so many errors are known, each round adds one.
constexpr int fewest_errors = 3;
/// The optimizer takes the errors for ripples, and lowers its bound for them. On networks, that and our own widening
/// come to this many allowances.
constexpr double allowances_in_bound = 1.3;
constexpr double allowances_that_drown = 1.6;

} // namespace

const Exploration::Estimate* Exploration::doubtful(bool round_over) const {
    if (open_.empty()) return nullptr;
    const auto& [margin, estimate] = *open_.begin();
    const bool telling = margin < lowest_confirmed_ || (errors_ < fewest_errors && !confirmed_in_round_);
    return margin <= allowance() || (round_over && telling) ? &estimate : nullptr;
}

void Exploration::confirm(double margin) {
    const double estimated = open_.extract(open_.begin()).key();
    lowest_confirmed_ = std::min(lowest_confirmed_, estimated);
    squared_errors_ += (estimated - margin) * (estimated - margin);
    ++errors_;
    confirmed_in_round_ = true;
}

double Exploration::allowance() const {
    return deviations * std::sqrt(squared_errors_ / errors_);
}

/// What lies between the points and what the arithmetic hides are independent doubts, so their squares add.
double Exploration::widened(double bound, double least) const {
    return least - std::hypot(least - bound, allowance());
}

void Exploration::weigh(double bound, double least) {
    if (std::isnan(bound) || bound > 0) return;
    drowned_ = least - bound < allowances_that_drown * allowance();
    spoiled_ = spoiled_ || drowned_ || least - bound < std::hypot(least, allowances_in_bound * allowance());
}

} // namespace fovea::pipeline
