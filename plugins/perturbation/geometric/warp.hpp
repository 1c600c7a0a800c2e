#pragma once

#include <fovea/image.hpp>

namespace fovea::optics {

struct Pose {
    double rotation = 0; ///< degrees
    double shift_x = 0;  ///< shares of the image's size
    double shift_y = 0;
    double scale_x = 1;
    double scale_y = 1;
};

/// In coordinates from -1 to 1, reads each output pixel from the source at A (x, y, 1), with
/// A = [[sx cos r, -sy sin r, 2 tx], [sx sin r, sy cos r, 2 ty]]. It is bilinear and zero outside, with pixel
/// centres as in PyTorch's `affine_grid` and `grid_sample` for `align_corners=False`.
void warp(ConstImage in, const Pose& pose, Image out);

} // namespace fovea::optics
