#pragma once

#include "imaging/decoding/reading.hpp"

namespace fovea::imaging {

/// The one frame of a DICOM file, whose header gives its size. The samples are as stored, in any colour space: one or
/// three for each pixel.
std::vector<std::uint16_t> read_jpeg2000(std::string_view bytes, Extent extent, int channels);

} // namespace fovea::imaging
