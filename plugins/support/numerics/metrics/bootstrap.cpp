#include "numerics/metrics/bootstrap.hpp"

#include "numerics/metrics/intervals.hpp"

#include <fovea/random.hpp>

#include <algorithm>
#include <unordered_map>

namespace fovea::metrics {
namespace {

/// So many images give intervals so narrow that a few resamples place them well enough.
constexpr std::size_t many_images = 10'000;

} // namespace

double mean(std::span<const double> values, Weights weights) {
    double sum = 0;
    double total = 0;
    for (std::size_t i = 0; i < values.size(); ++i) {
        sum += weight_of(weights, i) * values[i];
        total += weight_of(weights, i);
    }
    return total > 0 ? sum / total : undefined;
}

double Resampled::variance() const {
    double squares = 0;
    for (const double each : values) squares += (each - value) * (each - value);
    return values.empty() ? 0 : squares / static_cast<double>(values.size());
}

blocks::Estimate Resampled::by_percentiles() const {
    const double low = quantile(values, 0.025);
    const double high = quantile(values, 0.975);
    if (std::isnan(value) || !(high - low > 1e-12)) return {value};
    return {value, std::min(low, value), std::max(high, value)};
}

blocks::Estimate Resampled::within(Range range, double step) const {
    if (std::isnan(value)) return {};
    const double width = range.high - range.low;
    const double share = std::clamp((value - range.low) / width, 0.0, 1.0);
    const double trials = (share * (1 - share) + step) / (variance() / (width * width) + step * step);
    const blocks::Estimate limits = wilson(share, trials);
    return {value, range.low + width * limits.low, range.low + width * limits.high};
}

std::vector<Resampled> resample(std::size_t images, std::span<const int> groups, std::uint64_t seed,
                                const Measure& measure) {
    std::unordered_map<int, std::size_t> places;
    std::vector<std::size_t> group_of(images);
    for (std::size_t i = 0; i < images; ++i)
        group_of[i] = groups.empty() ? i : places.try_emplace(groups[i], places.size()).first->second;

    std::vector<Resampled> resampled;
    for (const double value : measure({})) resampled.push_back({value});
    std::vector<float> draws(groups.empty() ? images : places.size());
    std::vector<float> weights(images);
    Random random(seed);
    for (int round = 0; round < (images > many_images ? 200 : 1000); ++round) {
        std::ranges::fill(draws, 0.0F);
        for (std::size_t i = 0; i < draws.size(); ++i) ++draws[random.below(draws.size())];
        for (std::size_t i = 0; i < images; ++i) weights[i] = draws[group_of[i]];
        const std::vector<double> figures = measure(weights);
        for (std::size_t i = 0; i < resampled.size(); ++i)
            if (!std::isnan(figures[i])) resampled[i].values.push_back(figures[i]);
    }
    return resampled;
}

std::vector<blocks::Estimate> bootstrap(std::size_t images, std::span<const int> groups, std::uint64_t seed,
                                        const Measure& measure) {
    std::vector<blocks::Estimate> estimates;
    std::ranges::transform(resample(images, groups, seed, measure), std::back_inserter(estimates),
                           &Resampled::by_percentiles);
    return estimates;
}

double quantile(std::vector<double> values, double share) {
    if (values.empty()) return undefined;
    std::ranges::sort(values);
    const double place = share * static_cast<double>(values.size() - 1);
    const auto below = static_cast<std::size_t>(place);
    return std::lerp(values[below], values[std::min(below + 1, values.size() - 1)], place - static_cast<double>(below));
}

} // namespace fovea::metrics
