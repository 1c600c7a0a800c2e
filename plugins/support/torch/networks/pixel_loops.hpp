// The two passes over large images that take LibTorch several times as long as a plain loop.
#pragma once

#include <fovea/image.hpp>

namespace fovea::networks {

inline constexpr auto channels_last = at::MemoryFormat::ChannelsLast;

/// (x - mean) / std for R, G and B, as x * scale + shift.
struct Normalisation {
    Normalisation(const std::vector<double>& mean, const std::vector<double>& std);

    /// Writes the normalised images with their channels last.
    void apply(ConstBatch images, float* out) const;

    std::array<float, 3> scale{};
    std::array<float, 3> shift{};
};

/// The extent after a stride of 2, for any odd window that is padded by its radius.
inline Extent halved(Extent extent) {
    return {(extent.height + 1) / 2, (extent.width + 1) / 2};
}

/// The maximum of 3 x 3 windows at stride 2, on one image with its channels last.
void max_pool(const float* in, Extent extent, std::size_t channels, float* out);

} // namespace fovea::networks
