#include "sharpening.hpp"

#include "torch/learning/spreading.hpp"

namespace fovea::lesion_finder {
namespace {

at::Tensor blur_by_a_patch(int pixels, int patches) {
    return learning::spreading(pixels, pixels, 1.0 * pixels / patches);
}

} // namespace

Sharpening::Sharpening(Extent grid, Extent image)
    : down_(blur_by_a_patch(image.height, grid.height)), across_(blur_by_a_patch(image.width, grid.width).t()) {}

at::Tensor Sharpening::factors(const at::Tensor& evened, const at::Tensor& lit) const {
    const auto lit_mean = [&](const at::Tensor& plane) { return plane.mul(lit).sum().div(lit.sum().add(1e-6)); };
    // Lesions show best in green.
    const at::Tensor contrast = evened[1].sub(lit_mean(evened[1])).abs().mul(lit);
    // The eye's usual contrast is added, so that noise in a plain patch moves nothing.
    const at::Tensor weights = contrast.add(lit_mean(contrast)).add(1e-6);
    return weights.div(down_.mm(weights).mm(across_));
}

} // namespace fovea::lesion_finder
