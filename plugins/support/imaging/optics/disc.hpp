#pragma once

#include "numerics/vectorised.hpp"

#include <fovea/image.hpp>

#include <algorithm>
#include <cmath>

namespace fovea::optics {

struct Colour {
    float red;
    float green;
    float blue;
};

/// The lit disc of a photograph, and coordinates on it. A frame without one counts as all disc, as wide as its
/// longer side.
struct Disc {
    explicit Disc(ConstImage image);

    double diameter = 0;      ///< in pixels; of a squashed disc, the geometric mean of its axes
    std::vector<float> u;     ///< of each column: -1 and 1 at the left and right of the rim
    std::vector<float> v;     ///< of each row: -1 and 1 at its top and bottom
    std::vector<float> cover; ///< of each pixel: 1 within the disc, falling to 0 over the last pixel before the rim
};

inline float clipped(float value) {
    return std::min(std::max(value, 0.0F), 1.0F);
}

inline float length(float x, float y) {
    return std::sqrt(x * x + y * y);
}

/// Rises from 0 to 1 as `t` does, without a corner at either end.
inline float smoothstep(float t) {
    t = clipped(t);
    return t * t * (3 - 2 * t);
}

/// What so many stops more light multiply a pixel's value by, under a gamma of 2.2.
inline float gain_of(double stops) {
    return static_cast<float>(std::exp2(stops / 2.2));
}

/// Gives each pixel of the disc the colour `change(y, x, colour)`, clipped, and copies the surround. It vectorises
/// within a FOVEA_VECTORISED function.
template <class Change>
[[gnu::always_inline]] inline void paint(ConstImage in, const Disc& disc, Image out, const Change change) {
    const std::size_t plane = in.extent().area();
    for (int y = 0; y < in.height; ++y) {
        const float* from = in.row(0, y);
        const float* cover = &disc.cover[from - in.data];
        float* to = out.row(0, y);
        FOVEA_INDEPENDENT
        for (int x = 0; x < in.width; ++x) {
            const Colour before{from[x], from[plane + x], from[2 * plane + x]};
            const Colour after = change(y, x, before);
            to[x] = clipped(before.red + cover[x] * (clipped(after.red) - before.red));
            to[plane + x] = clipped(before.green + cover[x] * (clipped(after.green) - before.green));
            to[2 * plane + x] = clipped(before.blue + cover[x] * (clipped(after.blue) - before.blue));
        }
    }
}

/// A Gaussian blur of the disc alone, so that the surround does not bleed in. `sigma` is a share of the diameter.
void blur_disc(ConstImage in, const Disc& disc, double sigma, Image out);

} // namespace fovea::optics
