#pragma once

#include "numerics/metrics/bootstrap.hpp"

namespace fovea::metrics {

/// Figures for some images, under their keys in summary.json.
struct Estimates {
    std::string name = {};
    std::size_t images = 0;
    std::vector<std::pair<std::string, blocks::Estimate>> figures = {};

    /// Adds a bootstrap's figures; `measure` gives one for each key. `groups` has an entry for each image.
    void resample(const std::vector<std::string>& keys, std::span<const int> groups, std::uint64_t seed,
                  const Measure& measure) {
        const std::vector<blocks::Estimate> estimates = bootstrap(groups.size(), groups, seed, measure);
        for (std::size_t i = 0; i < keys.size(); ++i) figures.emplace_back(keys[i], estimates[i]);
    }

    /// Null for a figure that does not apply.
    const blocks::Estimate* find(std::string_view key) const {
        for (const auto& figure : figures)
            if (figure.first == key) return &figure.second;
        return nullptr;
    }

    /// The plain numbers, with [low, high] for each under `intervals`.
    Value to_value() const {
        Value value = Value::table({{"images", images}});
        Value intervals = Value::table();
        for (const auto& [key, estimate] : figures) {
            value.append(key, estimate.value);
            intervals.append(key, Range{estimate.low, estimate.high});
        }
        return value.set("intervals", intervals);
    }
};

} // namespace fovea::metrics
