#include "numerics/metrics/bootstrap.hpp"

#include <fovea/random.hpp>

#include <algorithm>
#include <unordered_map>

namespace fovea::metrics {
namespace {

/// So many images give intervals so narrow that a few resamples place them well enough.
constexpr std::size_t many_images = 10'000;

blocks::Estimate with_interval(double value, const std::vector<double>& resampled) {
    const double low = quantile(resampled, 0.025);
    const double high = quantile(resampled, 0.975);
    if (std::isnan(value) || !(high - low > 1e-12)) return {value};
    // Resampling inflates a figure such as a calibration error, which could leave it outside its own interval.
    return {value, std::min(low, value), std::max(high, value)};
}

} // namespace

std::vector<blocks::Estimate> bootstrap(std::size_t images, std::span<const int> groups, std::uint64_t seed,
                                        const std::function<std::vector<double>(Weights)>& measure) {
    std::unordered_map<int, std::size_t> places;
    std::vector<std::size_t> group_of(images);
    for (std::size_t i = 0; i < images; ++i)
        group_of[i] = groups.empty() ? i : places.try_emplace(groups[i], places.size()).first->second;

    const std::vector<double> values = measure({});
    std::vector<std::vector<double>> resampled(values.size());
    std::vector<float> draws(groups.empty() ? images : places.size());
    std::vector<float> weights(images);
    Random random(seed);
    for (int round = 0; round < (images > many_images ? 200 : 1000); ++round) {
        std::ranges::fill(draws, 0.0F);
        for (std::size_t i = 0; i < draws.size(); ++i) ++draws[random.below(draws.size())];
        for (std::size_t i = 0; i < images; ++i) weights[i] = draws[group_of[i]];
        const std::vector<double> figures = measure(weights);
        for (std::size_t i = 0; i < values.size(); ++i)
            if (!std::isnan(figures[i])) resampled[i].push_back(figures[i]);
    }
    std::vector<blocks::Estimate> estimates(values.size());
    std::ranges::transform(values, resampled, estimates.begin(), with_interval);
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
