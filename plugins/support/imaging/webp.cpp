#include "imaging/raster.hpp"

#include <webp/decode.h>

namespace fovea::imaging {
namespace {

/// A RIFF chunk is a name, a size, and that many bytes padded to an even number.
int orientation_of(std::string_view bytes) {
    for (std::size_t at = 12; at + 8 <= bytes.size();) {
        const std::size_t size = integer_at(bytes, at + 4, 4);
        if (bytes.substr(at, 4) == "EXIF") return exif_orientation(bytes.substr(at + 8, size));
        at += 8 + size + size % 2;
    }
    return 1;
}

} // namespace

Raster read_webp(std::string_view bytes) {
    if (bytes.size() < std::size_t{8} + integer_at(bytes, 4, 4)) refuse_truncated();
    const auto* data = reinterpret_cast<const std::uint8_t*>(bytes.data());
    WebPBitstreamFeatures features{};
    if (WebPGetFeatures(data, bytes.size(), &features) != VP8_STATUS_OK) refuse_damaged("WebP", "in its header");
    if (features.has_animation != 0) throw InputError("it is an animation\nsave one frame of it");
    Raster raster(features.height, features.width, 8);
    if (WebPDecodeRGBInto(data, bytes.size(), raster.bytes.data(), raster.bytes.size(), 3 * features.width) == nullptr)
        refuse_damaged("WebP", "in its pixels");
    raster.orientation = orientation_of(bytes);
    return raster;
}

} // namespace fovea::imaging
