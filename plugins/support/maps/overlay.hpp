// A map has a number for each pixel of an image, row by row.
#pragma once

#include <fovea/image.hpp>
#include <fovea/params.hpp>

namespace fovea::maps {

/// The map's values at the pixels that the camera lit; at all of them if the image is dark.
std::vector<double> within_disc(std::span<const float> map, ConstImage image);

/// The image with the map's magnitude laid over its lit disc: untouched up to the low end of the scale, then blue,
/// through cyan, to white at the high end, colours that no retina has. Without a scale, it runs from the map's own
/// median to its greatest value.
Picture overlay(ConstImage image, std::span<const float> map, const std::optional<Range>& scale);

} // namespace fovea::maps
