#include "weights/mask_shape.hpp"

#include <fmt/ranges.h>

#include <algorithm>

namespace fovea::weights {

MaskShape::MaskShape(std::span<const std::int64_t> shape, std::int64_t count, Extent size) : area(size.area()) {
    const auto has_size_at = [&](std::size_t axis) {
        return shape[axis] == size.height && shape[axis + 1] == size.width;
    };
    const bool batched = (shape.size() == 3 || shape.size() == 4) && shape.front() == count;
    if (batched && has_size_at(shape.size() - 2)) {
        if (shape.size() == 4) channels = shape[1];
    } else if (batched && has_size_at(1)) {
        channels = shape[3];
        channels_last = true;
    } else {
        throw InputError(
            fmt::format("model.output is \"mask\", but for {0} images of {1} by {2} pixels the model gives "
                        "the shape {3}\nit must give [{0}, channels, {1}, {2}]: resize a smaller mask "
                        "within the model, or leave model.output out",
                        count, size.height, size.width, shape));
    }
}

void MaskShape::copy_as_planes(std::span<const float> masks, float* planes) const {
    if (!channels_last) {
        std::ranges::copy(masks, planes);
        return;
    }
    for (std::size_t start = 0; start < masks.size(); start += channels * area)
        for (std::size_t c = 0; c < channels; ++c)
            for (std::size_t i = 0; i < area; ++i) *planes++ = masks[start + i * channels + c];
}

} // namespace fovea::weights
