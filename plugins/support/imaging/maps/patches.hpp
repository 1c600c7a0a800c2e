#pragma once

#include <fovea/image.hpp>

namespace fovea::maps {

/// A rectangle of pixels. The bottom and the right end lie just outside it.
struct Patch {
    int top = 0;
    int left = 0;
    int bottom = 0;
    int right = 0;

    /// Calls `visit` with the place of each of its pixels in a plane of this width.
    template <class Visit> void each(int width, const Visit& visit) const {
        for (int y = top; y < bottom; ++y)
            for (int x = left; x < right; ++x) visit(static_cast<std::size_t>(y) * width + x);
    }

    void copy(ConstImage from, Image to) const;
};

/// Squares that cover the extent, row by row. The last of a row or column is cut off where it would stand out.
std::vector<Patch> patches_of(Extent extent, int side, int stride);

} // namespace fovea::maps
