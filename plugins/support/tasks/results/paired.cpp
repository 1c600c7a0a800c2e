#include "tasks/results/paired.hpp"

#include "numerics/metrics/paired.hpp"

#include <numbers>

namespace fovea::results {
namespace {

Difference difference_of_shares(const Figure& figure, const Rows& first, const Rows& second, std::uint64_t seed) {
    std::vector<double> before;
    std::vector<double> after;
    std::vector<int> patients;
    for (std::size_t i = 0; i < first.size(); ++i) {
        const std::optional<bool> a = figure.hit(first.all[i]);
        const std::optional<bool> b = figure.hit(second.all[i]);
        if (!a || !b) continue;
        before.push_back(*a ? 1 : 0);
        after.push_back(*b ? 1 : 0);
        patients.push_back(first.all[i].patient);
    }
    const metrics::PairedShares shares = metrics::paired_shares(before, after, patients, seed);
    return {shares.first, shares.second, shares.difference, shares.p};
}

} // namespace

Difference difference(const Figure& figure, const Rows& first, const Rows& second, std::uint64_t seed) {
    if (first.empty() || !figure.applies(first) || !figure.applies(second)) return {};
    if (figure.hit != nullptr) return difference_of_shares(figure, first, second, seed);

    const Statistic before = figure.over(first);
    const Statistic after = figure.over(second);
    Difference found{before({}), after({})};
    if (std::isnan(found.first + found.second)) return {};
    const metrics::Resampled change =
        metrics::resample(first.size(), first.patients(), seed, [&](metrics::Weights weights) {
            return std::vector{after(weights) - before(weights)};
        }).front();
    found.change = change.by_percentiles();
    if (const double error = std::sqrt(change.variance()); error > 1e-12)
        found.p = std::erfc(std::abs(change.value) / error / std::numbers::sqrt2);
    else if (std::abs(change.value) < 1e-12) found.p = 1;
    return found;
}

} // namespace fovea::results
