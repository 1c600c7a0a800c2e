// A map has a number for each pixel of an image, row by row.
#pragma once

#include <fovea/image.hpp>
#include <fovea/params.hpp>

namespace fovea::maps {

/// Whether the camera lit each pixel; true for all if the image is dark.
std::vector<bool> lit_pixels(ConstImage image);

/// The map's values at the lit pixels.
std::vector<double> within_disc(std::span<const float> map, ConstImage image);

/// The image with the map laid over its lit disc: untouched up to the low end of the scale, then blue,
/// through cyan, to white at the high end, colours that no retina has. Without a scale, it runs from the map's own
/// median, or from 0 if that is higher, to its 99.9th percentile.
Picture overlay(ConstImage image, std::span<const float> map, const std::optional<Range>& scale);

} // namespace fovea::maps
