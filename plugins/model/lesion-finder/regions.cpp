#include "regions.hpp"

#include "moments.hpp"
#include "views.hpp"

#include <ATen/ops/cat.h>
#include <ATen/ops/stack.h>

#include <algorithm>

namespace fovea::lesion_finder {
namespace {

constexpr int region_count = 3;
/// Large, since there are often fewer eyes than features.
constexpr double ridge_of_views = 2;
constexpr std::int64_t most_folds = 10;

Moments moments_of(const at::Tensor& rows) {
    const at::Tensor extended = with_ones(rows).to(at::kDouble);
    return {extended.t().mm(extended), ridge_of_views};
}

Regions without_levels(const at::Tensor& eyes) {
    std::vector<at::Tensor> centres(region_count);
    std::vector<at::Tensor> whitenings(region_count);
    for (int region = 0; region < region_count; ++region) {
        const Moments healthy = moments_of(eyes.select(1, region));
        centres[region] = healthy.mean.to(at::kFloat);
        whitenings[region] = healthy.whitening();
    }
    const at::Tensor drawn = eyes.select(1, view::drawn_cup);
    const Moments discs = moments_of(at::cat({eyes.select(1, view::optic_disc), drawn}));
    return {at::stack(centres),
            at::stack(whitenings),
            discs.regression(with_ones(drawn).sum(0).unsqueeze(1)).flatten(),
            {}};
}

/// An eye lies far nearer to a fit that it was part of than a new healthy eye does.
at::Tensor evidence_out_of_fold(const at::Tensor& eyes) {
    const std::int64_t count = eyes.size(0);
    const std::int64_t folds = std::min(count, most_folds);
    std::vector<at::Tensor> evidence(folds);
    for (std::int64_t fold = 0; fold < folds; ++fold) {
        const std::int64_t first = fold * count / folds;
        const std::int64_t end = (fold + 1) * count / folds;
        const at::Tensor others = at::cat({eyes.slice(0, 0, first), eyes.slice(0, end)});
        evidence[fold] = without_levels(count > 1 ? others : eyes).evidence(eyes.slice(0, first, end));
    }
    return at::cat(evidence);
}

} // namespace

Regions Regions::fit(const at::Tensor& eyes) {
    Regions regions = without_levels(eyes);
    regions.levels = levels_of(evidence_out_of_fold(eyes));
    return regions;
}

void Regions::expect(weights::Inventory& inventory, int features) {
    inventory.expect("regions.centres", {region_count, features});
    inventory.expect("regions.whitenings", {region_count, features, features});
    inventory.expect("regions.cup", {features + 1});
    inventory.expect("regions.levels", {2, region_count + 1});
}

Regions Regions::from(const networks::Parameters& tensors) {
    return {tensors.at("regions.centres"), tensors.at("regions.whitenings"), tensors.at("regions.cup"),
            tensors.at("regions.levels")};
}

networks::Parameters Regions::tensors() const {
    return {{"regions.centres", centres},
            {"regions.whitenings", whitenings},
            {"regions.cup", cup},
            {"regions.levels", levels}};
}

at::Tensor Regions::evidence(const at::Tensor& eyes) const {
    const at::Tensor away = eyes.slice(1, 0, region_count).sub(centres).permute({1, 2, 0});
    const at::Tensor distances = whitenings.bmm(away).square().sum(1).sqrt().t();
    return at::cat({distances.add(1e-3).log(), with_ones(eyes.select(1, view::optic_disc)).mv(cup).unsqueeze(1)}, 1);
}

at::Tensor Regions::deviations(const at::Tensor& eye) const {
    return evidence(eye.unsqueeze(0))[0].sub(levels[0]).div(levels[1]);
}

} // namespace fovea::lesion_finder
