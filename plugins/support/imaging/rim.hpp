#pragma once

#include "imaging/pixels.hpp"

#include <cmath>
#include <optional>

namespace fovea::imaging {

/// Upright, and in pixels from the frame's top left corner, so that the first pixel's centre is at 0.5, 0.5.
struct Ellipse {
    double y = 0;
    double x = 0;
    double half_height = 0;
    double half_width = 0;

    /// 0 at the centre, and 1 on the outline.
    double radius_at(double row, double column) const {
        const double down = (row - y) / half_height;
        const double across = (column - x) / half_width;
        return std::sqrt(down * down + across * across);
    }
};

/// The outline of the camera's field of view, also where the frame cuts it off: a circle, unless the photograph was
/// squashed. It is found by its sharpness, so a flare or the colour of the surround does not move it.
template <class Sample> std::optional<Ellipse> rim(const Pixels<Sample>& pixels);

} // namespace fovea::imaging
