// The readers of each format. A reader throws an InputError with the cause alone; `decode` adds the name.
#pragma once

#include <fovea/image.hpp>

#include <string_view>

namespace fovea::imaging {

/// An image as its file stores it: RGB, pixel by pixel, in one of the two vectors.
struct Raster {
    /// Black, with 8 or 16 bits a sample.
    Raster(std::int64_t height, std::int64_t width, int bits);

    /// Sets a sample to `value` out of `white`.
    void set(std::size_t index, std::uint64_t value, std::uint64_t white) {
        if (words.empty()) bytes[index] = static_cast<std::uint8_t>((value * 0xff + white / 2) / white);
        else words[index] = static_cast<std::uint16_t>((value * 0xffff + white / 2) / white);
    }

    Extent extent;
    std::vector<std::uint8_t> bytes;
    std::vector<std::uint16_t> words;
    int orientation = 1; ///< as in EXIF
    std::vector<std::string> warnings;
};

/// Refuses an image by the size in its header, before memory is taken for it.
void check_size(std::int64_t height, std::int64_t width);

[[noreturn]] void refuse_truncated();
[[noreturn]] void refuse_damaged(std::string_view format, std::string_view detail);

/// The unsigned integer of `size` bytes at `offset`; 0 if it does not lie within `bytes`.
std::uint32_t integer_at(std::string_view bytes, std::size_t offset, std::size_t size, bool big_endian = false);

/// The orientation in a block of EXIF data; 1 if it states none.
int exif_orientation(std::string_view exif);

/// `rgb` is what a container says of a stream that does not say.
Raster read_jpeg(std::string_view bytes, bool rgb = false);
/// The one frame of a DICOM file, whose header gives its size. The samples are as stored, in any colour space: one or
/// three for each pixel.
std::vector<std::uint16_t> read_jpeg2000(std::string_view bytes, Extent extent, int channels);
Raster read_png(std::string_view bytes);
Raster read_tiff(std::string_view bytes);
Raster read_bmp(std::string_view bytes);
Raster read_webp(std::string_view bytes);
Raster read_pnm(std::string_view bytes);
Raster read_dicom(std::string_view bytes);

} // namespace fovea::imaging
