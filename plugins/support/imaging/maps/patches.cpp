#include "imaging/maps/patches.hpp"

#include <algorithm>

namespace fovea::maps {

void Patch::copy(ConstImage from, Image to) const {
    for (int c = 0; c < 3; ++c)
        for (int y = top; y < bottom; ++y)
            std::copy(from.row(c, y) + left, from.row(c, y) + right, to.row(c, y) + left);
}

std::vector<Patch> patches_of(Extent extent, int side, int stride) {
    const auto count = [&](int length) { return (std::max(length - side, 0) + stride - 1) / stride + 1; };
    std::vector<Patch> patches;
    for (int top = 0; top < count(extent.height) * stride; top += stride)
        for (int left = 0; left < count(extent.width) * stride; left += stride)
            patches.push_back({top, left, std::min(top + side, extent.height), std::min(left + side, extent.width)});
    return patches;
}

} // namespace fovea::maps
