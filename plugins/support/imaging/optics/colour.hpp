// Changes of colour, in place, as torchvision makes them.
#pragma once

#include <fovea/image.hpp>

namespace fovea::optics {

/// The weights of R, G and B in a grey level.
inline constexpr std::array<float, 3> luma{0.2989F, 0.587F, 0.114F};

/// clip(s x + (1 - s) grey), pixel by pixel.
void saturate(Image image, double saturation);

/// Adds to the hue of HSV. `turns` is within ±0.5.
void turn_hue(Image image, double turns);

} // namespace fovea::optics
