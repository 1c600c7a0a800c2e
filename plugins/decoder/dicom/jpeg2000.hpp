#pragma once

#include "imaging/decoding/reading.hpp"

namespace fovea::imaging {

struct Jpeg2000Frame {
    std::vector<std::uint16_t> samples; ///< one or three for each pixel
    int bits = 0;
    bool ybr = false; ///< luminance and chroma, as opposed to RGB or grey
};

/// The one frame of a DICOM file, whose header gives its size and says whether it is `ybr`. The stream may know better.
Jpeg2000Frame read_jpeg2000(std::string_view bytes, Extent extent, int channels, bool ybr);

} // namespace fovea::imaging
