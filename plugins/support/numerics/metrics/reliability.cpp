#include "numerics/metrics/reliability.hpp"

#include "numerics/metrics/intervals.hpp"

#include <algorithm>
#include <array>
#include <cmath>

namespace fovea::metrics {
namespace {

constexpr int bins = 10;

int bin_of(double probability) {
    return std::clamp(static_cast<int>(std::ceil(probability * bins)) - 1, 0, bins - 1);
}

} // namespace

Reliability reliability(std::span<const double> probabilities, std::span<const char> happened, Weights weights) {
    if (probabilities.empty()) return {};
    std::array<double, bins> sizes{};
    std::array<double, bins> errors{};
    double squares = 0;
    double total = 0;
    for (std::size_t i = 0; i < probabilities.size(); ++i) {
        const double weight = weight_of(weights, i);
        const double error = probabilities[i] - (happened[i] != 0 ? 1 : 0);
        const int bin = bin_of(probabilities[i]);
        sizes[bin] += weight;
        errors[bin] += weight * error;
        squares += weight * error * error;
        total += weight;
    }
    Reliability result{0, 0, squares / total};
    for (int bin = 0; bin < bins; ++bin) {
        if (sizes[bin] == 0) continue;
        result.ece += std::abs(errors[bin]) / total;
        result.mce = std::max(result.mce, std::abs(errors[bin]) / sizes[bin]);
    }
    return result;
}

blocks::Plot reliability_diagram(std::span<const double> probabilities, std::span<const char> happened,
                                 std::span<const int> groups, const std::string& x_label, const std::string& y_label) {
    blocks::Series points{"", "points"};
    for (int bin = 0; bin < bins; ++bin) {
        std::vector<char> hits;
        std::vector<int> patients;
        double sum = 0;
        for (std::size_t i = 0; i < probabilities.size(); ++i) {
            if (bin_of(probabilities[i]) != bin) continue;
            sum += probabilities[i];
            hits.push_back(happened[i]);
            if (!groups.empty()) patients.push_back(groups[i]);
        }
        if (hits.empty()) continue;
        const blocks::Estimate seen = share(hits, patients, 0);
        points.x.push_back(sum / static_cast<double>(hits.size()));
        points.y.push_back(seen.value);
        points.low.push_back(seen.low);
        points.high.push_back(seen.high);
    }
    return {.title = "Reliability",
            .x = {x_label, "percent", Range{0, 1}},
            .y = {y_label, "percent", Range{0, 1}},
            .series = {{"", "guide", {0, 1}, {0, 1}}, points},
            .caption = "Honest probabilities lie on the diagonal. Bars are 95% intervals."};
}

} // namespace fovea::metrics
