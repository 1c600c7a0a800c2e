// What sensitivity and specificity mean in a clinic with a given share of disease, by Bayes's rule.
#include "numerics/metrics/intervals.hpp"
#include "tasks/results/measure.hpp"

#include <cmath>

namespace fovea::results {
namespace {

using blocks::Estimate;

bool knows_prevalence(const Rows& rows) {
    return rows.question.refers() && rows.question.prevalence;
}

/// The shares of the diseased and of the healthy that are referred, or that are not.
std::pair<Estimate, Estimate> shares_that_are(bool referred, const Rows& rows, std::uint64_t seed) {
    const auto of = [&](bool diseased) {
        return share(
            rows, [&](const Row& row) { return among(row.diseased == diseased, row.referred == referred); }, seed);
    };
    return {of(true), of(false)};
}

/// The probability of a condition that has this prior, given an answer that has these shares with it and without.
Estimate posterior(double prior, const Estimate& with, const Estimate& without) {
    const double value = prior * with.value / (prior * with.value + (1 - prior) * without.value);
    if (std::isnan(value)) return {};
    const auto at = [&](double ratio) { return std::isinf(ratio) ? 1 : prior * ratio / (prior * ratio + 1 - prior); };
    const Range ratio = metrics::ratio_interval(with, without);
    return {value, at(ratio.low), at(ratio.high)};
}

Estimate positive_value(const Rows& rows, std::uint64_t seed) {
    const auto [diseased, healthy] = shares_that_are(true, rows, seed);
    return posterior(*rows.question.prevalence, diseased, healthy);
}

Estimate negative_value(const Rows& rows, std::uint64_t seed) {
    const auto [diseased, healthy] = shares_that_are(false, rows, seed);
    return posterior(1 - *rows.question.prevalence, healthy, diseased);
}

Estimate referrals_among_1000(const Rows& rows, std::uint64_t seed) {
    const auto [diseased, healthy] = shares_that_are(true, rows, seed);
    const double sick = 1000 * *rows.question.prevalence;
    const double well = 1000 - sick;
    const double value = sick * diseased.value + well * healthy.value;
    return {value, value - std::hypot(sick * (diseased.value - diseased.low), well * (healthy.value - healthy.low)),
            value + std::hypot(sick * (diseased.high - diseased.value), well * (healthy.high - healthy.value))};
}

} // namespace

Figures predictive_values() {
    const std::string method = "From the intervals of sensitivity and specificity, by recovering their variances at "
                               "each limit (Donner and Zou). The prevalence is taken as known.";
    return {{.key = "ppv",
             .column = {"PPV", "percent", "positive predictive value, the share of the referred who are diseased"},
             .applies = knows_prevalence,
             .estimate = positive_value,
             .method = method},
            {.key = "npv",
             .column = {"NPV", "percent", "negative predictive value, the share of the cleared who are healthy"},
             .applies = knows_prevalence,
             .estimate = negative_value,
             .method = method},
            {.key = "referrals_per_1000",
             .column = {"Referrals per 1000", "integer"},
             .better = Better::neither,
             .applies = knows_prevalence,
             .estimate = referrals_among_1000,
             .range = Range{0, 1000},
             .method = method}};
}

} // namespace fovea::results
