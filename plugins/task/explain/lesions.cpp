#include "lesions.hpp"

#include "files/bytes.hpp"
#include "imaging/decode.hpp"
#include "maps/overlay.hpp"
#include "metrics/ranking.hpp"

#include <fmt/format.h>

#include <algorithm>
#include <bit>

namespace fovea::explain {
namespace {

/// A mask marks by any value but 0, in any channel. Only in a JPEG is a faint value noise.
std::vector<float> read_mask(const Item& item, Extent photograph) {
    const std::string bytes = files::read_bytes(item.mask);
    const Picture picture = imaging::decode(bytes, item.mask, {}).picture;
    const ConstImage mask = picture;
    if (mask.extent() != photograph)
        throw InputError(fmt::format("the mask {} is {}x{}, but {} is {}x{}\ngive each mask the size of its image",
                                     item.mask, mask.width, mask.height, item.name, photograph.width,
                                     photograph.height));
    const float noise = bytes.starts_with("\xff\xd8") ? std::ranges::max(mask.values()) / 2 : 0;
    std::vector<float> marked(photograph.area());
    for (std::size_t i = 0; i < marked.size(); ++i)
        marked[i] = std::max({mask.plane(0)[i], mask.plane(1)[i], mask.plane(2)[i]}) > noise ? 1 : 0;
    return marked;
}

/// Keeps 8 bits of the fraction.
float level_of(double value) {
    return std::bit_cast<float>(std::bit_cast<std::uint32_t>(static_cast<float>(value)) & 0xffff8000U);
}

} // namespace

std::vector<float> fitted_mask(const pipeline::Data& data, std::size_t index, const imaging::Fit& fit) {
    const Item& item = data.items()[index];
    std::vector<float> mask;
    if (item.mask.empty() && item.path.empty()) mask = data.dataset().mask(data.listed_at(index));
    if (item.mask.empty() && mask.empty()) return {};
    const Picture photograph = data.load(index, {}).picture;
    if (mask.empty()) mask = read_mask(item, photograph.extent());
    return imaging::fit_along(mask, photograph, fit);
}

Tally Tally::of(std::span<const float> map, std::span<const float> mask, ConstImage image) {
    const std::vector<double> values = maps::within_disc(map, image);
    std::vector<char> is_lesion;
    for (const double share : maps::within_disc(mask, image)) is_lesion.push_back(share >= 0.5 ? 1 : 0);
    std::map<float, std::array<int, 2>> histogram;
    for (std::size_t i = 0; i < values.size(); ++i) ++histogram[level_of(values[i])].at(is_lesion[i]);

    Tally tally{metrics::Ranking(values, is_lesion).areas().auc};
    for (const auto& [level, counts] : histogram) {
        tally.levels.push_back(level);
        tally.others.push_back(counts[0]);
        tally.lesions.push_back(counts[1]);
    }
    return tally;
}

Value Tally::to_value() const {
    return Value::table({{"auc", auc}, {"levels", levels}, {"lesions", lesions}, {"others", others}});
}

Tally Tally::from_value(const Value& value) {
    return {value["auc"].number(), value["levels"].as<std::vector<float>>(), value["lesions"].as<std::vector<int>>(),
            value["others"].as<std::vector<int>>()};
}

metrics::Estimates pixel_aucs(const std::vector<Tally>& tallies, std::span<const int> groups, std::uint64_t seed) {
    // Each level stands twice in the ranking, for its other pixels and then its lesions, weighted by their counts.
    std::map<float, std::size_t> place_of;
    std::vector<double> levels;
    std::vector<char> is_lesion;
    std::vector<std::vector<std::size_t>> places(tallies.size());
    for (std::size_t image = 0; image < tallies.size(); ++image)
        for (const float level : tallies[image].levels) {
            const auto [entry, added] = place_of.try_emplace(level, levels.size());
            places[image].push_back(entry->second);
            if (!added) continue;
            levels.insert(levels.end(), 2, level);
            is_lesion.insert(is_lesion.end(), {0, 1});
        }
    const metrics::Ranking ranking(levels, is_lesion);

    metrics::Estimates estimates{.images = tallies.size()};
    estimates.resample({"pixel_auc", "mean_pixel_auc"}, groups, seed, [&](metrics::Weights weights) {
        std::vector<float> counts(levels.size());
        double sum = 0;
        double images = 0;
        for (std::size_t image = 0; image < tallies.size(); ++image) {
            const Tally& tally = tallies[image];
            const auto weight = static_cast<float>(metrics::weight_of(weights, image));
            for (std::size_t i = 0; i < tally.levels.size(); ++i) {
                counts[places[image][i]] += weight * tally.others[i];
                counts[places[image][i] + 1] += weight * tally.lesions[i];
            }
            if (std::isnan(tally.auc)) continue;
            sum += weight * tally.auc;
            images += weight;
        }
        return std::vector{ranking.areas(counts).auc, sum / images};
    });
    return estimates;
}

} // namespace fovea::explain
