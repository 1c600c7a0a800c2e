#include "evening.hpp"

#include "torch/learning/spreading.hpp"
#include "torch/networks/network_model.hpp"

#include <ATen/ops/adaptive_avg_pool2d.h>
#include <ATen/ops/max_pool2d.h>

#include <array>

namespace fovea::lesion_finder {
namespace {

/// The sigma of a pixel's surroundings, as a share of the side.
constexpr double surroundings = 0.04;
constexpr double contrast = 2.5;
constexpr std::array ground{0.6F, 0.35F, 0.2F};
/// Added to a brightness that divides, so that noise in a dark channel stays small.
constexpr double black = 0.05;

at::Tensor blur_along(int pixels) {
    return learning::spreading(pixels, pixels, surroundings * pixels);
}

} // namespace

Evening::Evening(Extent extent) : down_(blur_along(extent.height)), across_(blur_along(extent.width).t()) {}

at::Tensor Evening::operator()(const at::Tensor& image, const at::Tensor& lit) const {
    const auto blurred = [&](const at::Tensor& planes) { return down_.matmul(planes).matmul(across_); };
    const at::Tensor around = blurred(image.mul(lit)).div(blurred(lit).add(1e-4));
    const at::Tensor change = image.sub(around).div(around.add(black));
    return change.mul(contrast).add(1).mul(networks::borrow(ground.data(), {3, 1, 1})).mul(lit).clamp(0, 1);
}

at::Tensor patches_within(const at::Tensor& lit, Extent grid) {
    const std::int64_t margin = lit.size(0) / 100;
    const at::Tensor dark = lit.neg().add(1).unsqueeze(0);
    const at::Tensor wider = at::max_pool2d(dark, {1, 2 * margin + 1}, 1, {0, margin});
    const at::Tensor near_rim = at::max_pool2d(wider, {2 * margin + 1, 1}, 1, {margin, 0});
    const at::Tensor clear = at::adaptive_avg_pool2d(near_rim, {grid.height, grid.width}).flatten().lt(0.1);
    return (clear.any().item<bool>() ? clear : clear.logical_not()).nonzero().flatten();
}

} // namespace fovea::lesion_finder
