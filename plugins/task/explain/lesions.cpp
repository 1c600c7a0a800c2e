#include "lesions.hpp"

#include "imaging/decoders.hpp"
#include "imaging/maps/overlay.hpp"
#include "io/bytes.hpp"
#include "io/hash.hpp"
#include "numerics/metrics/ranking.hpp"
#include "tasks/pipeline/records/image_recorder.hpp"

#include <fmt/format.h>

#include <algorithm>
#include <bit>
#include <numeric>

namespace fovea::explain {
namespace {

/// Whether the mask is drawn on white, or on any colour but black. No lesion lies in a corner, so one that is marked in
/// all four and over most of its area shows its background there.
bool has_light_background(const std::vector<float>& marked, Extent extent) {
    const std::size_t width = extent.width;
    const std::array corners{marked.front(), marked[width - 1], marked[marked.size() - width], marked.back()};
    return std::ranges::min(corners) == 1 && 2 * std::ranges::count(marked, 1) > std::ssize(marked);
}

/// 1 where any channel differs from the background. Only in a JPEG is a faint difference noise.
std::vector<float> differing(ConstImage mask, std::array<float, 3> background, bool lossy) {
    std::vector<float> marked(mask.extent().area());
    for (int c = 0; c < 3; ++c)
        for (std::size_t i = 0; i < marked.size(); ++i)
            marked[i] = std::max(marked[i], std::abs(mask.plane(c)[i] - background.at(c)));
    const float noise = lossy ? std::ranges::max(marked) / 2 : 0;
    for (float& value : marked) value = value > noise ? 1 : 0;
    return marked;
}

std::vector<float> read_mask(Host host, const pipeline::Data& data, const Item& item, Extent photograph) {
    const std::string bytes = files::read_bytes(item.mask);
    const Picture picture = data.decoders().decode(bytes, item.mask, {}, {}, data.applies_exif()).picture;
    const ConstImage mask = picture;
    if (mask.extent() != photograph)
        throw InputError(fmt::format("the mask {} is {}x{}, but {} is {}x{}\ngive each mask the size of its image",
                                     item.mask, mask.width, mask.height, item.name, photograph.width,
                                     photograph.height));
    const bool lossy = bytes.starts_with("\xff\xd8");
    std::vector<float> marked = differing(mask, {0, 0, 0}, lossy);
    if (!has_light_background(marked, photograph)) return marked;
    host.note("the masks' background is not black, so what differs from it counts as a lesion");
    return differing(mask, {mask(0, 0, 0), mask(1, 0, 0), mask(2, 0, 0)}, lossy);
}

std::string mask_key(std::size_t index) {
    return fmt::format("mask/{:08}", index);
}

/// Keeps 8 bits of the fraction.
float level_of(double value) {
    return std::bit_cast<float>(std::bit_cast<std::uint32_t>(static_cast<float>(value)) & 0xffff8000U);
}

} // namespace

void record_masks(Run run, const pipeline::Data& data) {
    if (std::ranges::all_of(data.items(), &std::string::empty, &Item::mask)) return;
    for (std::size_t index = 0; index < data.items().size(); ++index) {
        if (!run.owns(index)) continue;
        const Item& item = data.items()[index];
        pipeline::record_once(run, mask_key(index),
                              item.mask.empty() ? "" : files::sha256(files::read_bytes(item.mask)),
                              "the mask of " + item.name);
    }
}

std::vector<float> fitted_mask(Host host, const pipeline::Data& data, std::size_t index, const imaging::Fit& fit) {
    const Item& item = data.items()[index];
    std::vector<float> mask;
    if (item.mask.empty() && item.path.empty()) mask = data.dataset().mask(data.listed_at(index));
    if (item.mask.empty() && mask.empty()) return {};
    const Picture photograph = data.load(index, {}).picture;
    if (mask.empty()) mask = read_mask(host, data, item, photograph.extent());
    const std::vector<double> on_retina = maps::within_disc(mask, photograph);
    if (std::reduce(on_retina.begin(), on_retina.end()) > 0.8 * static_cast<double>(on_retina.size()))
        host.warn("some masks mark nearly all of the retina as a lesion, which makes the pixel AUC meaningless\n"
                  "check that data.masks holds lesions, and not the field of view");
    return imaging::fit_along(mask, photograph, fit);
}

MaskOverlap MaskOverlap::of(std::span<const float> map, std::span<const float> mask, ConstImage image) {
    const std::vector<double> values = maps::within_disc(map, image);
    std::vector<char> is_lesion;
    for (const double share : maps::within_disc(mask, image)) is_lesion.push_back(share >= 0.5 ? 1 : 0);
    std::map<float, std::array<int, 2>> histogram;
    for (std::size_t i = 0; i < values.size(); ++i) ++histogram[level_of(values[i])].at(is_lesion[i]);

    MaskOverlap tally{metrics::Ranking(values, is_lesion).areas().auc};
    for (const auto& [level, counts] : histogram) {
        tally.levels.push_back(level);
        tally.others.push_back(counts[0]);
        tally.lesions.push_back(counts[1]);
    }
    return tally;
}

metrics::Estimates pixel_aucs(const std::vector<MaskOverlap>& tallies, std::span<const int> groups,
                              std::uint64_t seed) {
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
            const MaskOverlap& tally = tallies[image];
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
