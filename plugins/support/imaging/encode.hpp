#pragma once

#include <fovea/image.hpp>

#include <string>

namespace fovea::imaging {

/// The bytes of a PNG file with 16 bits a channel.
std::string encode_png16(ConstImage image);

/// The same with 8.
std::string encode_png8(ConstImage image);

/// The same for one grey level a pixel, row by row.
std::string encode_grey_png(std::span<const std::uint8_t> levels, Extent extent);

/// The bytes of a JPEG file, without chroma subsampling.
std::string encode_jpeg(ConstImage image, int quality = 92);

} // namespace fovea::imaging
