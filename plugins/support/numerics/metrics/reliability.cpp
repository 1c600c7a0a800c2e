#include "numerics/metrics/reliability.hpp"

#include "numerics/metrics/intervals.hpp"

#include <algorithm>
#include <array>
#include <cmath>
#include <numbers>

namespace fovea::metrics {

Reliability::Reliability(std::span<const double> probabilities, std::span<const char> happened,
                         std::span<const int> groups) {
    constexpr int count = 10;
    std::array<Bin, count> sums{};
    std::array<std::vector<int>, count> patients;
    for (std::size_t i = 0; i < probabilities.size(); ++i) {
        const int bin = std::clamp(static_cast<int>(std::ceil(probabilities[i] * count)) - 1, 0, count - 1);
        sums[bin].probability += probabilities[i];
        sums[bin].share += happened[i] != 0 ? 1 : 0;
        patients[bin].push_back(groups[i]);
    }
    for (int bin = 0; bin < count; ++bin)
        if (const auto size = static_cast<double>(patients[bin].size()); size > 0)
            bins_.push_back({size / static_cast<double>(probabilities.size()), sums[bin].probability / size,
                             effective_size(patients[bin]), sums[bin].share / size});
}

// By the triangle inequality, the error is off by at most the weighted sum of the bins' absolute sampling errors. Each
// is half-normal, with the greater of the variances that the bin's share and its probability imply.
blocks::Estimate Reliability::expected_error() const {
    if (bins_.empty()) return {};
    double error = 0;
    double deviations = 0;
    double variance = 0;
    for (const auto& [weight, probability, patients, share] : bins_) {
        const double own = weight * weight * std::max(share * (1 - share), probability * (1 - probability)) / patients;
        error += weight * std::abs(share - probability);
        deviations += std::sqrt(own);
        variance += own;
    }
    constexpr double squared_mean = 2 / std::numbers::pi;
    const double radius = std::sqrt(squared_mean) * deviations + z95 * std::sqrt((1 - squared_mean) * variance);
    return {error, std::max(error - radius, 0.0), std::min(error + radius, 1.0)};
}

blocks::Estimate Reliability::maximum_error() const {
    // The quantile at which ten intervals hold together (Bonferroni). Wilson's formula depends only on size / z^2.
    constexpr double z = 2.807;
    blocks::Estimate widest;
    for (const Bin& bin : bins_) {
        const blocks::Estimate share = wilson(bin.share, bin.patients * (z95 * z95) / (z * z));
        const double below = bin.probability - share.low;
        const double above = share.high - bin.probability;
        widest = {std::fmax(widest.value, std::abs(bin.share - bin.probability)),
                  std::fmax(widest.low, std::max({0.0, -below, -above})),
                  std::fmax(widest.high, std::max(below, above))};
    }
    return widest;
}

blocks::Plot Reliability::diagram(const std::string& x_label, const std::string& y_label) const {
    blocks::Series points{"", "points"};
    for (const Bin& bin : bins_) add_point(points, bin.probability, wilson(bin.share, bin.patients));
    return {.title = "Reliability",
            .x = {x_label, "percent", Range{0, 1}},
            .y = {y_label, "percent", Range{0, 1}},
            .series = {{"", "guide", {0, 1}, {0, 1}}, points},
            .caption = "Honest probabilities lie on the diagonal. Bars are 95% intervals."};
}

} // namespace fovea::metrics
