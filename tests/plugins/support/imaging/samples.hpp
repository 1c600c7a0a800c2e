// A picture to store in every format, and ways to compare what comes back.
#pragma once

#include "imaging/decoders.hpp"
#include "tests/harness/harness.hpp"

#include <algorithm>
#include <cmath>

namespace samples {

inline constexpr int height = 20;
inline constexpr int width = 24;

/// Smooth enough for JPEG, and without any symmetry.
inline int colour(int c, int y, int x) {
    return std::array{30 + 8 * x, 20 + 10 * y, 240 - 3 * x - 5 * y}.at(c);
}

inline int grey(int /*c*/, int y, int x) {
    return colour(2, y, x);
}

using Samples = std::function<double(int c, int y, int x)>;

/// Pixel by pixel, a byte a sample.
inline std::string interleaved(const Samples& sample, int channels = 3) {
    std::string bytes;
    for (int i = 0; i < height * width * channels; ++i)
        bytes += static_cast<char>(std::lround(sample(i % channels, i / channels / width, i / channels % width)));
    return bytes;
}

inline fovea::Picture picture(const Samples& sample = colour, fovea::Extent extent = {height, width}) {
    fovea::Picture picture(extent);
    for (int c = 0; c < 3; ++c)
        for (int y = 0; y < extent.height; ++y)
            for (int x = 0; x < extent.width; ++x) picture.view()(c, y, x) = static_cast<float>(sample(c, y, x)) / 255;
    return picture;
}

/// The greatest difference, in steps of 1/255.
inline double difference(const fovea::Picture& a, const fovea::Picture& b) {
    if (a.extent() != b.extent()) return INFINITY;
    double most = 0;
    for (std::size_t i = 0; i < a.view().size(); ++i)
        most = std::max<double>(most, std::abs(a.view().data[i] - b.view().data[i]));
    return 255 * most;
}

inline fovea::Picture decode(std::string_view bytes, const std::optional<fovea::imaging::Fit>& fit = {}) {
    return fovea::imaging::Decoders(harness::host()).decode(bytes, "eye.png", fit).picture;
}

inline double error(std::string_view bytes, const Samples& expected = colour) {
    return difference(decode(bytes), picture(expected));
}

inline doctest::String refusal(std::string_view bytes) {
    return harness::refusal([&] { decode(bytes); });
}

/// Wherever the file is cut, it is refused, or all of the picture was before the cut.
inline void check_cuts(const std::string& bytes) {
    const fovea::Picture whole = decode(bytes);
    for (std::size_t size = 0; size < bytes.size(); size += 1 + bytes.size() / 150) {
        CAPTURE(size);
        const std::string cut = bytes.substr(0, size);
        if (refusal(cut).size() == 0) REQUIRE(difference(decode(cut), whole) == 0);
    }
    CHECK(refusal(bytes.substr(0, bytes.size() * 9 / 10)) == harness::contains("eye.png: the file is truncated"));
}

inline std::string integer(std::uint32_t value, int size, bool big_endian = false) {
    std::string bytes;
    for (int i = 0; i < size; ++i) bytes += static_cast<char>(value >> (8 * (big_endian ? size - 1 - i : i)));
    return bytes;
}

/// EXIF data with an orientation and nothing else.
inline std::string exif(int orientation, bool big_endian = false) {
    const auto field = [&](int value, int size) { return integer(value, size, big_endian); };
    return (big_endian ? "MM" : "II") + field(42, 2) + field(8, 4) + field(1, 2) + field(0x112, 2) + field(3, 2) +
           field(1, 4) + field(orientation, 2) + field(0, 2) + field(0, 4);
}

inline fovea::Picture turned_clockwise() {
    return picture([](int c, int y, int x) { return colour(c, height - 1 - x, y); }, {width, height});
}

} // namespace samples
