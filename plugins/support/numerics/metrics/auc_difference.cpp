#include "numerics/metrics/auc_difference.hpp"

#include "numerics/metrics/intervals.hpp"

#include <algorithm>
#include <array>
#include <cmath>
#include <numbers>

namespace fovea::metrics {
namespace {

/// For each image, the share of the other kind with which it is in the right order. A tie counts half.
std::vector<double> placements(std::span<const double> scores, std::span<const char> positive) {
    std::array<std::vector<double>, 2> sorted;
    for (std::size_t i = 0; i < scores.size(); ++i) sorted[positive[i] != 0 ? 1 : 0].push_back(scores[i]);
    for (std::vector<double>& kind : sorted) std::ranges::sort(kind);
    std::vector<double> shares(scores.size());
    for (std::size_t i = 0; i < scores.size(); ++i) {
        const std::vector<double>& others = sorted[positive[i] != 0 ? 0 : 1];
        const auto ties = std::ranges::equal_range(others, scores[i]);
        const double below = (static_cast<double>(ties.begin() - others.begin()) + ties.size() / 2.0) / others.size();
        shares[i] = positive[i] != 0 ? below : 1 - below;
    }
    return shares;
}

/// Bessel's correction.
double unbiased(std::size_t count) {
    return count > 1 ? static_cast<double>(count) / static_cast<double>(count - 1) : undefined;
}

} // namespace

AucDifference auc_difference(std::span<const double> first, std::span<const double> second,
                             std::span<const char> positive, std::span<const int> groups) {
    const auto negatives = static_cast<double>(std::ranges::count(positive, 0));
    const double positives = static_cast<double>(positive.size()) - negatives;
    if (negatives == 0 || positives == 0) return {};
    const std::vector<double> before = placements(first, positive);
    const std::vector<double> after = placements(second, positive);
    AucDifference found{0, 0};
    for (std::size_t i = 0; i < positive.size(); ++i) {
        if (positive[i] == 0) continue;
        found.first += before[i] / positives;
        found.second += after[i] / positives;
    }
    const double difference = found.difference.value = found.second - found.first;

    // What each patient adds to the difference, through negative and through positive images.
    std::array<std::map<int, double>, 2> sums;
    for (std::size_t i = 0; i < positive.size(); ++i)
        sums[positive[i] != 0 ? 1 : 0][groups[i]] +=
            (after[i] - before[i] - difference) / (positive[i] != 0 ? positives : negatives);
    double variance = 0;
    for (const auto& kind : sums)
        for (const auto& [patient, sum] : kind) variance += unbiased(kind.size()) * sum * sum;
    double covariance = 0;
    std::size_t patients = sums[1].size();
    for (const auto& [patient, sum] : sums[0]) {
        if (sums[1].contains(patient)) covariance += sum * sums[1].at(patient);
        else ++patients;
    }
    variance += 2 * unbiased(patients) * covariance;

    if (variance > 1e-24) {
        const double error = std::sqrt(variance);
        found.difference = {difference, difference - z95 * error, difference + z95 * error};
        found.p = std::erfc(std::abs(difference) / error / std::numbers::sqrt2);
    } else if (std::abs(difference) < 1e-12) {
        found.p = 1;
    }
    return found;
}

} // namespace fovea::metrics
