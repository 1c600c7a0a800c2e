#include "deletion.hpp"

#include "imaging/maps/overlay.hpp"
#include "imaging/maps/variations.hpp"

#include <fovea/random.hpp>

#include <fmt/format.h>

#include <algorithm>
#include <numeric>

namespace fovea::explain {
namespace {

/// 8 pixels at 224.
int usual_side(Extent size) {
    return std::max(1, std::min(size.height, size.width) / 28);
}

} // namespace

void DeletionOptions::declare(Params<DeletionOptions>& params) {
    params.add("steps", &DeletionOptions::steps, "Passes of the model for each map; 0 leaves the score out")
        .range(0, 1000);
    params.add("patch", &DeletionOptions::patch, "Side of what is deleted at once; a 28th of the input's if not given")
        .range(1, 8192);
    params.add("baseline", &DeletionOptions::baseline, maps::Baseline::help);
}

double deletion_score(const Curve& curve) {
    if (curve.empty()) return undefined;
    return (std::reduce(curve.begin(), curve.end()) - (curve.front() + curve.back()) / 2) / (curve.size() - 1);
}

metrics::Estimates deletion_scores(const std::vector<double>& by_map, const std::vector<double>& at_random,
                                   std::span<const int> groups, std::uint64_t seed) {
    metrics::Estimates estimates{.images = by_map.size()};
    estimates.resample({"deletion", "deletion_random", "deletion_gain"}, groups, seed, [&](metrics::Weights weights) {
        double own = 0;
        double random = 0;
        double images = 0;
        for (std::size_t image = 0; image < by_map.size(); ++image) {
            const double weight = metrics::weight_of(weights, image);
            own += weight * by_map[image];
            random += weight * at_random[image];
            images += weight;
        }
        return std::vector{own / images, random / images, (random - own) / images};
    });
    return estimates;
}

Deletion::Deletion(Host host, const DeletionOptions& options, const pipeline::Setup& setup, int batch_size)
    : host_(host), setup_(&setup), baseline_(options.baseline, setup.predictor.info()), steps_(options.steps),
      side_(options.patch.value_or(usual_side(setup.predictor.info().size))), batch_size_(batch_size) {}

std::string Deletion::words() const {
    return fmt::format("of {0}x{0} pixels are replaced by {1} in {2}", side_, baseline_.words(),
                       steps_ == 1 ? "one step" : fmt::format("{} steps", steps_));
}

std::vector<maps::Patch> Deletion::order(ConstImage photograph, std::span<const float> map, std::uint64_t seed) const {
    const std::vector<bool> lit = maps::lit_pixels(photograph);
    std::vector<std::pair<double, maps::Patch>> ranked;
    for (const maps::Patch& patch : maps::patches_of(photograph.extent(), side_, side_)) {
        double sum = 0;
        int count = 0;
        patch.each(photograph.width, [&](std::size_t i) {
            if (!lit[i]) return;
            if (!map.empty()) sum += map[i];
            ++count;
        });
        if (count > 0) ranked.emplace_back(sum / count, patch);
    }
    Random(seed_for(seed, "deletion")).shuffle(ranked);
    std::ranges::stable_sort(ranked, std::greater(), [](const auto& entry) { return entry.first; });
    std::vector<maps::Patch> patches(ranked.size());
    std::ranges::transform(ranked, patches.begin(), [](const auto& entry) { return entry.second; });
    return patches;
}

Curve Deletion::curve(const Question& question, std::size_t explained, ConstImage photograph,
                      std::span<const float> map) const {
    const std::vector<maps::Patch> patches = order(photograph, map, question.seed);
    const Picture baseline = baseline_.of(question.image);
    Picture left(question.image);
    std::size_t deleted = 0;
    const auto draw = [&](std::size_t step, Image out) {
        for (; deleted < patches.size() * step / steps_; ++deleted) patches[deleted].copy(baseline, left);
        std::ranges::copy(left.view().values(), out.data);
    };
    Curve curve;
    const auto use = [&](std::size_t /*first*/, ConstBatch batch) {
        const std::size_t width = question.target.size();
        std::vector<float> outputs(batch.count * width);
        setup_->predictor.model().forward(batch, outputs);
        for (std::size_t first = 0; first < outputs.size(); first += width)
            curve.push_back(setup_->decision.class_probabilities(std::span(outputs).subspan(first, width))[explained]);
    };
    maps::in_batches(host_, photograph.extent(), steps_ + 1, batch_size_, draw, use);
    return curve;
}

} // namespace fovea::explain
