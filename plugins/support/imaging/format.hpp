#pragma once

#include <string_view>

namespace fovea::imaging {

enum class Format { unknown, jpeg, png, tiff, bmp, webp, pnm, dicom };

/// `format_of` needs no more than this many bytes.
inline constexpr std::size_t signature_size = 132;

/// The format of a file, by its first bytes.
inline Format format_of(std::string_view bytes) {
    using namespace std::string_view_literals;
    const auto has = [&](std::size_t offset, std::string_view mark) {
        return bytes.size() >= offset && bytes.substr(offset).starts_with(mark);
    };
    const auto among = [&](std::size_t offset, std::string_view letters) {
        return bytes.size() > offset && letters.find(bytes[offset]) != std::string_view::npos;
    };
    // DICOM comes first, since its preamble may hold a TIFF header.
    if (has(128, "DICM")) return Format::dicom;
    if (has(0, "\xff\xd8\xff")) return Format::jpeg;
    if (has(0, "\x89PNG")) return Format::png;
    if (has(0, "II*\0"sv) || has(0, "MM\0*"sv) || has(0, "II+\0"sv) || has(0, "MM\0+"sv)) return Format::tiff;
    if (has(0, "BM") && has(15, "\0\0\0"sv)) return Format::bmp;
    if (has(0, "RIFF") && has(8, "WEBP")) return Format::webp;
    if (has(0, "P") && among(1, "2356") && among(2, " \t\r\n")) return Format::pnm;
    // Old exports have no preamble, and start with an element of group 2 or 8.
    if (among(0, "\x02\x08") && has(1, "\0"sv) && has(3, "\0"sv) && has(7, "\0"sv)) return Format::dicom;
    return Format::unknown;
}

} // namespace fovea::imaging
