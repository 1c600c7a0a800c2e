#pragma once

#include "imaging/fit.hpp"

#include <limits>

namespace fovea::imaging {

/// A rectangle of pixels.
struct Window {
    int top = 0;
    int left = 0;
    Extent extent;
};

/// Borrowed RGB samples in any layout, so that turning and cropping copy nothing. `Sample` is an unsigned integer of
/// 8 or 16 bits, or a float.
template <class Sample> struct Pixels {
    static constexpr float white = std::is_integral_v<Sample> ? std::numeric_limits<Sample>::max() : 1;

    const Sample* data = nullptr;
    Extent extent;
    std::ptrdiff_t down = 0; ///< steps between samples
    std::ptrdiff_t across = 0;
    std::ptrdiff_t channel = 0;

    const Sample* at(int y, int x) const { return data + y * down + x * across; }

    Pixels cropped(const Window& window) const {
        return {at(window.top, window.left), window.extent, down, across, channel};
    }

    /// As it is meant to be seen, given EXIF's orientation 1 to 8.
    Pixels upright(int orientation) const {
        if (orientation < 2 || orientation > 8) return *this;
        if (orientation > 4)
            return Pixels{data, {extent.width, extent.height}, across, down, channel}.upright(orientation - 4);
        const bool mirrored = orientation <= 3;
        const bool flipped = orientation >= 3;
        return {at(flipped ? extent.height - 1 : 0, mirrored ? extent.width - 1 : 0), extent, flipped ? -down : down,
                mirrored ? -across : across, channel};
    }
};

inline Pixels<float> pixels_of(ConstImage image) {
    return {image.data, image.extent(), image.width, 1, static_cast<std::ptrdiff_t>(image.extent().area())};
}

template <class Sample> Picture picture_of(const Pixels<Sample>& pixels) {
    Picture picture(pixels.extent);
    const Image out = picture.view();
    for (int y = 0; y < out.height; ++y)
        for (int x = 0; x < out.width; ++x)
            for (int c = 0; c < 3; ++c) out(c, y, x) = pixels.at(y, x)[c * pixels.channel] / pixels.white;
    return picture;
}

template <class Sample> Picture fit(const Pixels<Sample>& pixels, const Fit& how, std::vector<std::string>& warnings);

} // namespace fovea::imaging
