#include "imaging/decoding/reading.hpp"

#include <fmt/format.h>

namespace fovea::imaging {

void refuse_truncated() {
    throw InputError("the file is truncated\ncopy or download it again");
}

void refuse_damaged(std::string_view format, std::string_view detail) {
    throw InputError(fmt::format("the {} data is damaged ({})\ncopy or export the image again", format, detail));
}

std::uint32_t integer_at(std::string_view bytes, std::size_t offset, std::size_t size, bool big_endian) {
    if (offset > bytes.size() || size > bytes.size() - offset) return 0;
    std::uint32_t integer = 0;
    for (std::size_t i = 0; i < size; ++i)
        integer = integer << 8U | static_cast<unsigned char>(bytes[offset + (big_endian ? i : size - 1 - i)]);
    return integer;
}

int exif_orientation(std::string_view exif) {
    constexpr std::uint32_t orientation_tag = 0x112;
    constexpr std::uint32_t long_type = 4;
    if (exif.starts_with(std::string_view("Exif\0\0", 6))) exif.remove_prefix(6);
    const auto field = [&](std::size_t offset, std::size_t size) {
        return integer_at(exif, offset, size, exif.starts_with("MM"));
    };
    const std::size_t directory = field(4, 4);
    for (std::size_t i = 0; i < field(directory, 2); ++i) {
        const std::size_t entry = directory + 2 + 12 * i;
        if (field(entry, 2) != orientation_tag) continue;
        const std::uint32_t orientation = field(entry + 8, field(entry + 2, 2) == long_type ? 4 : 2);
        if (orientation >= 1 && orientation <= 8) return static_cast<int>(orientation);
    }
    return 1;
}

} // namespace fovea::imaging
