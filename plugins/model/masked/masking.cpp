#include "masking.hpp"

#include "torch/networks/device.hpp"
#include "torch/networks/network_model.hpp"

#include <c10/core/GradMode.h>

namespace fovea::masked {
namespace {

/// So many pixels go through the U-Net at once, or one image if it has more, so that activations stay in the cache.
constexpr std::size_t pixels_at_once = 1U << 14U;

} // namespace

Masking::Masking(const UNet& unet, ConstBatch images, std::span<float> maps) : Masking(images) {
    const std::size_t area = extent_.area();
    const auto part = [&](int first, int count) {
        const c10::AutoGradMode recording(false);
        const at::Tensor some = networks::borrow(images).narrow(0, first, count).to(unet.device());
        const at::Tensor masks = unet.mask(some);
        networks::borrow(seen()).narrow(0, first, count).copy_(masks.mul(some));
        if (!maps.empty()) networks::borrow(&maps[first * area], masks.sizes()).copy_(masks);
    };
    if (unet.device().is_cpu()) networks::share_images(count_, std::max<int>(1, pixels_at_once / area), part);
    else part(0, count_);
}

Masking Masking::recorded(const UNet& unet, ConstBatch images, bool to_images) {
    Masking masking(images);
    masking.images_ = networks::borrow(images).to(unet.device()).requires_grad_(to_images);
    masking.masks_ = unet.mask(masking.images_);
    networks::borrow(masking.seen()).copy_(masking.masks_.detach().mul(masking.images_.detach()));
    return masking;
}

at::Tensor Masking::stand_in(std::span<const float> d_seen) const {
    return masks_.mul(images_).mul(networks::borrow(d_seen.data(), images_.sizes()).to(images_.device())).sum();
}

} // namespace fovea::masked
