#include "views.hpp"

#include "landmarks.hpp"
#include "torch/networks/network_model.hpp"

#include <fovea/random.hpp>

#include <ATen/ops/adaptive_avg_pool2d.h>
#include <ATen/ops/grid_sampler.h>
#include <ATen/ops/layer_norm.h>
#include <ATen/ops/linspace.h>
#include <ATen/ops/stack.h>

#include <array>

namespace fovea::lesion_finder {
namespace {

/// As shares of the image's side.
constexpr double disc_view_width = 0.22;
constexpr double macula_view_width = 0.25;

/// (side, side): how far right of the centre each pixel lies, as a share of the side. Transposed, how far below.
at::Tensor offsets_across(std::int64_t side) {
    const double edge = 0.5 - 0.5 / static_cast<double>(side);
    return at::linspace(-edge, edge, side).expand({side, side});
}

/// Bilinear, at these offsets from the centre, and black beyond the edge.
at::Tensor sampled(const at::Tensor& image, const at::Tensor& down, const at::Tensor& across) {
    return at::grid_sampler(image.unsqueeze(0), at::stack({across, down}, -1).mul(2).unsqueeze(0), 0, 0, false)[0];
}

at::Tensor view_around(const at::Tensor& image, Place centre, double width, bool mirrored, int side) {
    const at::Tensor offsets = offsets_across(side).mul(width);
    return sampled(image, offsets.t().add(centre.y - 0.5), offsets.mul(mirrored ? -1 : 1).add(centre.x - 0.5));
}

} // namespace

at::Tensor views_of(const at::Tensor& image, const at::Tensor& lit, int side) {
    const auto [disc, fovea] = find_landmarks(image, lit);
    return at::stack({at::adaptive_avg_pool2d(image, {side, side}),
                      view_around(image, disc, disc_view_width, disc.x > 0.5, side),
                      view_around(image, fovea, macula_view_width, disc.x > fovea.x, side)});
}

at::Tensor with_drawn_cup(const at::Tensor& disc, std::uint64_t seed) {
    Random random(seed);
    const at::Tensor offsets = offsets_across(disc.size(-1));
    const at::Tensor down = offsets.t().sub(0.015 * random.normal());
    const at::Tensor across = offsets.sub(random.uniform(-0.02, 0.03));
    const at::Tensor distance = down.div(random.uniform(1, 1.2)).hypot(across);
    const double disc_radius = random.uniform(0.28, 0.36);

    // The middle is magnified and the disc's edge stays, so the rim thins and the vessels move outwards.
    const at::Tensor pull = distance.div(disc_radius).clamp_max(1).pow(random.uniform(0.2, 0.8)).sub(1);
    const at::Tensor widened = sampled(disc, offsets.t().addcmul(down, pull), offsets.addcmul(across, pull));

    const double cup_radius = disc_radius * random.uniform(0.55, 0.8);
    const at::Tensor cup = distance.neg().add(cup_radius).div(random.uniform(0.04, 0.12)).add(0.5).clamp(0, 1);
    const double pallor = random.uniform(0.1, 0.35);
    const std::array tint{0.3F, 1.0F, static_cast<float>(random.uniform(1, 2))};
    return widened.mul(cup.mul(pallor).mul(networks::borrow(tint.data(), {3, 1, 1})).add(1)).clamp_max(1);
}

at::Tensor pool_views(const at::Tensor& layer) {
    const at::Tensor patches = at::layer_norm(layer.permute({0, 2, 3, 1}), {layer.size(1)}).permute({0, 3, 1, 2});
    at::Tensor pooled = at::adaptive_avg_pool2d(patches, {4, 4}).slice(2, 1, 3).slice(3, 1, 3).mean({2, 3});
    pooled[view::whole_eye].copy_(patches[view::whole_eye].mean({1, 2}));
    return pooled;
}

} // namespace fovea::lesion_finder
