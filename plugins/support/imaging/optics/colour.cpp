#include "imaging/optics/colour.hpp"

#include "numerics/vectorised.hpp"

#include <algorithm>
#include <cmath>

namespace fovea::optics {
namespace {

inline float clipped(float x) {
    return std::min(std::max(x, 0.0F), 1.0F);
}

FOVEA_VECTORISED void saturate_planes(float* __restrict r, float* __restrict g, float* __restrict b, std::size_t area,
                                      float saturation) {
    for (std::size_t i = 0; i < area; ++i) {
        const float grey = (1 - saturation) * (luma[0] * r[i] + luma[1] * g[i] + luma[2] * b[i]);
        r[i] = clipped(saturation * r[i] + grey);
        g[i] = clipped(saturation * g[i] + grey);
        b[i] = clipped(saturation * b[i] + grey);
    }
}

/// Hues are in sixths of a turn: red at 0, green at 2 and blue at 4.
FOVEA_VECTORISED void turn_planes(float* __restrict r, float* __restrict g, float* __restrict b, std::size_t area,
                                  float sixths) {
    for (std::size_t i = 0; i < area; ++i) {
        const float top = std::max({r[i], g[i], b[i]});
        const float bottom = std::min({r[i], g[i], b[i]});
        const float chroma = top - bottom;
        const float if_not_red = top == g[i] ? 2 * chroma + b[i] - r[i] : 4 * chroma + r[i] - g[i];
        const float hue = (top == r[i] ? g[i] - b[i] : if_not_red) / std::max(chroma, 1e-12F) + sixths;
        // A primary is full within one sixth of its own hue, and absent from two sixths on.
        const auto primary = [&](float own) {
            const float apart = std::abs(hue - own);
            return clipped(bottom + chroma * clipped(2 - std::min(apart, std::abs(apart - 6))));
        };
        r[i] = primary(0);
        g[i] = primary(2);
        b[i] = primary(4);
    }
}

} // namespace

void saturate(Image image, double saturation) {
    saturate_planes(image.row(0, 0), image.row(1, 0), image.row(2, 0), image.extent().area(),
                    static_cast<float>(saturation));
}

void turn_hue(Image image, double turns) {
    turn_planes(image.row(0, 0), image.row(1, 0), image.row(2, 0), image.extent().area(),
                static_cast<float>(6 * turns));
}

} // namespace fovea::optics
