// What the decoders share.
#pragma once

#include <fovea/decoder.hpp>

#include <string_view>

namespace fovea::imaging {

[[noreturn]] void refuse_truncated();
[[noreturn]] void refuse_damaged(std::string_view format, std::string_view detail);

/// The unsigned integer of `size` bytes at `offset`; 0 if it does not lie within `bytes`.
std::uint32_t integer_at(std::string_view bytes, std::size_t offset, std::size_t size, bool big_endian = false);

/// The orientation in a block of EXIF data; 1 if it states none.
int exif_orientation(std::string_view exif);

/// `rgb` is what a container says of a stream that does not say.
Raster read_jpeg(std::string_view bytes, bool rgb = false);

} // namespace fovea::imaging
