#pragma once

#include <fovea/image.hpp>

namespace fovea::weights {

/// How a network lays out the masks of a batch.
struct MaskShape {
    /// Throws an InputError unless `shape` holds a mask of the input's size for each of `count` images.
    MaskShape(std::span<const std::int64_t> shape, std::int64_t count, Extent size);

    /// Writes masks in that layout as (images, channels, height, width).
    void copy_as_planes(std::span<const float> masks, float* planes) const;

    std::size_t area;
    std::size_t channels = 1;
    bool channels_last = false;
};

} // namespace fovea::weights
