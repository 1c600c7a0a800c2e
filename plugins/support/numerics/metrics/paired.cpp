#include "numerics/metrics/paired.hpp"

#include "numerics/metrics/bootstrap.hpp"
#include "numerics/metrics/noninferiority.hpp"

#include <boost/math/distributions/students_t.hpp>

#include <algorithm>
#include <numeric>

namespace fovea::metrics {
namespace {

using InDouble = boost::math::policies::policy<boost::math::policies::promote_double<false>>;

/// Shares that are equal on paper differ by less than this.
constexpr double rounding = 1e-12;

} // namespace

TTest t_test(std::span<const double> values, double test_to_train) {
    if (values.empty()) return {};
    const auto count = static_cast<double>(values.size());
    const double mean = std::reduce(values.begin(), values.end()) / count;
    if (values.size() < 2 || std::isnan(mean)) return {{mean}};
    double squares = 0;
    for (const double value : values) squares += std::pow(value - mean, 2);
    const double deviation = std::sqrt(squares / (count - 1));
    if (deviation < rounding) return {{mean}, 0, undefined, std::abs(mean) < rounding ? 1 : undefined};

    const boost::math::students_t_distribution<double, InDouble> student(count - 1);
    const double error = deviation * std::sqrt(1 / count + test_to_train);
    const double half = boost::math::quantile(student, 0.975) * error;
    const double t = mean / error;
    return {{mean, mean - half, mean + half}, deviation, t, 2 * boost::math::cdf(student, -std::abs(t))};
}

double mcnemar(std::size_t only_first, std::size_t only_second) {
    if (only_first == only_second) return 1;
    const auto fewer = static_cast<double>(std::min(only_first, only_second));
    const auto more = static_cast<double>(std::max(only_first, only_second));
    // The chance of at most `fewer` heads in as many tosses as there are such images.
    return std::min(1.0, 2 * boost::math::ibeta(more, fewer + 1, 0.5, InDouble()));
}

std::vector<double> holm(std::span<const double> p) {
    std::vector<std::size_t> order;
    for (std::size_t i = 0; i < p.size(); ++i)
        if (!std::isnan(p[i])) order.push_back(i);
    std::ranges::sort(order, {}, [&](std::size_t i) { return p[i]; });
    std::vector<double> adjusted(p.size(), undefined);
    double greatest = 0;
    for (std::size_t rank = 0; rank < order.size(); ++rank) {
        greatest = std::max(greatest, p[order[rank]] * static_cast<double>(order.size() - rank));
        adjusted[order[rank]] = std::min(greatest, 1.0);
    }
    return adjusted;
}

std::vector<double> changes_by_group(std::span<const double> first, std::span<const double> second,
                                     std::span<const int> groups) {
    std::map<int, double> sums;
    for (std::size_t i = 0; i < first.size(); ++i)
        sums[groups.empty() ? static_cast<int>(i) : groups[i]] += second[i] - first[i];
    std::vector<double> changes;
    changes.reserve(sums.size());
    for (const auto& [group, sum] : sums) changes.push_back(std::abs(sum) > rounding ? sum : 0);
    return changes;
}

PairedShares paired_shares(std::span<const double> first, std::span<const double> second, std::span<const int> groups,
                           std::uint64_t seed) {
    if (first.size() != second.size()) throw Error("a paired test needs both sides of each image");
    if (first.empty()) return {};
    const auto reduction = [&](Weights weights) {
        const double a = mean(first, weights);
        const double b = mean(second, weights);
        // Where only the second has any, the reduction is minus infinity; to drop such resamples would flatter it.
        const double unbounded = b > 0 ? -std::numeric_limits<double>::infinity() : undefined;
        return std::vector{a > 0 ? 1 - b / a : unbounded};
    };
    PairedShares paired{mean(first), mean(second), non_inferiority(first, second, groups, 0).difference,
                        bootstrap(first.size(), groups, seed, reduction).front()};
    if (!std::isfinite(paired.reduction.value)) paired.reduction = {};
    if (!std::isfinite(paired.reduction.low)) paired.reduction = {paired.reduction.value};
    for (std::size_t i = 0; i < first.size(); ++i) {
        paired.first_higher += first[i] > second[i] + rounding ? 1 : 0;
        paired.second_higher += second[i] > first[i] + rounding ? 1 : 0;
    }
    for (const double change : changes_by_group(first, second, groups))
        if (change != 0) ++(change < 0 ? paired.groups_first_higher : paired.groups_second_higher);
    paired.p = mcnemar(paired.groups_first_higher, paired.groups_second_higher);
    return paired;
}

} // namespace fovea::metrics
