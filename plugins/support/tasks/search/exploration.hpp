#pragma once

#include "tasks/search/records.hpp"

#include <map>

namespace fovea::pipeline {

/// What a search knows of the coarse arithmetic that it explores in: how far estimates have been from float32, and
/// which of them are yet to be confirmed. It learns from its own image and box alone.
class Exploration {
public:
    /// An estimated margin, with its place among the search's points.
    struct Estimate {
        Theta theta;
        std::size_t place;
    };

    /// `clean_error` is that of the margin of the photograph as taken.
    explicit Exploration(double clean_error) : squared_errors_(clean_error * clean_error) {}

    void add(Estimate estimate, double margin) { open_.emplace(margin, std::move(estimate)); }
    void begin_round() { confirmed_in_round_ = false; }

    /// The estimate to confirm next, or null: one that could be a break, and after a round the lowest of all.
    const Estimate* doubtful(bool round_over) const;
    /// Takes the margin of that one in float32.
    void confirm(double margin);

    /// How far an estimate may be from its margin.
    double allowance() const;
    /// Lowers a bound that rests on estimates, of which `least` is the lowest.
    double widened(double bound, double least) const;
    /// Takes the widened bound after a round, and the least margin.
    void weigh(double bound, double least);
    /// Whether the errors make up so much of that bound's distance from the margin that exploring cannot close it.
    bool drowned() const { return drowned_; }
    /// Whether any of the bounds would probably have been above 0 without the errors.
    bool spoiled() const { return spoiled_; }

private:
    std::multimap<double, Estimate> open_;
    double lowest_confirmed_ = std::numeric_limits<double>::infinity(); ///< of the estimates
    double squared_errors_;
    int errors_ = 1;
    bool confirmed_in_round_ = false;
    bool drowned_ = false;
    bool spoiled_ = false;
};

} // namespace fovea::pipeline
