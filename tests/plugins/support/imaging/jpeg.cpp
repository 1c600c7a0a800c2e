#include "imaging/encode.hpp"
#include "samples.hpp"

#include <cstdio>

#include <jpeglib.h>

using namespace samples;
using harness::contains;
using namespace std::string_literals;

namespace {

std::string
jpeg(std::string pixels, J_COLOR_SPACE space, const std::function<void(j_compress_ptr)>& adjust = [](auto) {}) {
    jpeg_error_mgr errors{};
    jpeg_compress_struct writer{};
    writer.err = jpeg_std_error(&errors);
    jpeg_create_compress(&writer);
    std::string bytes(20'000, '\0');
    auto* out = reinterpret_cast<unsigned char*>(bytes.data());
    unsigned long size = bytes.size();
    jpeg_mem_dest(&writer, &out, &size);
    writer.image_height = height;
    writer.image_width = width;
    writer.input_components = static_cast<int>(pixels.size()) / height / width;
    writer.in_color_space = space;
    jpeg_set_defaults(&writer);
    jpeg_set_quality(&writer, 100, TRUE);
    writer.comp_info[0].h_samp_factor = writer.comp_info[0].v_samp_factor = 1;
    adjust(&writer);
    jpeg_start_compress(&writer, TRUE);
    for (std::size_t y = 0; y < height; ++y) {
        auto* row = reinterpret_cast<unsigned char*>(&pixels[y * pixels.size() / height]);
        jpeg_write_scanlines(&writer, &row, 1);
    }
    jpeg_finish_compress(&writer);
    jpeg_destroy_compress(&writer);
    return bytes.substr(0, size);
}

std::string with_exif(const std::string& bytes, const std::string& data) {
    return bytes.substr(0, 2) + "\xff\xe1" + integer(data.size() + 8, 2, true) + "Exif\0\0"s + data + bytes.substr(2);
}

} // namespace

TEST_CASE("a JPEG gives its picture in RGB, whatever it is called") {
    CHECK(error(jpeg(interleaved(colour), JCS_RGB)) < 3.5);
    CHECK(error(jpeg(interleaved(colour), JCS_RGB, jpeg_simple_progression)) < 3.5);
    CHECK(error(jpeg(interleaved(grey, 1), JCS_GRAYSCALE), grey) < 1.5);
    const std::string inks = interleaved([](int c, int y, int x) { return c < 3 ? colour(c, y, x) : 204; }, 4);
    CHECK(error(jpeg(inks, JCS_CMYK), [](int c, int y, int x) { return 0.8 * colour(c, y, x); }) < 2);
}

TEST_CASE("each EXIF orientation is applied") {
    const std::string bytes = jpeg(interleaved(colour), JCS_RGB);
    const fovea::Picture stored = decode(bytes);
    // From the EXIF standard: whether the stored rows are upright columns, and which stored axes run backwards.
    constexpr std::array<std::array<int, 3>, 8> standard{
        {{0, 0, 0}, {0, 0, 1}, {0, 1, 1}, {0, 1, 0}, {1, 0, 0}, {1, 1, 0}, {1, 1, 1}, {1, 0, 1}}};
    for (int orientation = 1; orientation <= 8; ++orientation) {
        CAPTURE(orientation);
        const auto& how = standard.at(orientation - 1);
        const auto sample = [&](int c, int y, int x) {
            if (how[0] == 1) std::swap(y, x);
            return 255 * stored.view()(c, how[1] == 1 ? height - 1 - y : y, how[2] == 1 ? width - 1 - x : x);
        };
        const fovea::Picture expected = picture(sample, how[0] == 1 ? fovea::Extent{width, height} : stored.extent());
        CHECK(difference(decode(with_exif(bytes, exif(orientation, orientation % 2 == 0))), expected) < 1e-3);
    }
    CHECK(fovea::imaging::Decoders(harness::host())
              .decode(with_exif(bytes, exif(6)), "", fovea::imaging::Fit{{8, 8}})
              .original == fovea::Extent{width, height});
    CHECK(difference(
              fovea::imaging::Decoders(harness::host()).decode(with_exif(bytes, exif(6)), "", {}, {}, false).picture,
              stored) == 0);
    CHECK(difference(decode(with_exif(bytes, exif(6).substr(0, 13))), stored) == 0);
}

TEST_CASE("a truncated JPEG is refused, even with an end marker") {
    const std::string baseline = jpeg(interleaved(colour), JCS_RGB);
    const std::string progressive = jpeg(interleaved(colour), JCS_RGB, jpeg_simple_progression);
    check_cuts(baseline);
    check_cuts(progressive);
    CHECK(refusal(baseline.substr(0, baseline.size() - 40) + "\xff\xd9") == contains("truncated"));
    CHECK(refusal(progressive.substr(0, progressive.rfind("\xff\xc4")) + "\xff\xd9") == contains("truncated"));
}

TEST_CASE("a JPEG that lacks only its end marker, or has data after it, is whole") {
    const std::string bytes = jpeg(interleaved(colour), JCS_RGB);
    CHECK(difference(decode(bytes.substr(0, bytes.size() - 2)), decode(bytes)) == 0);
    CHECK(difference(decode(bytes + "camera's notes"), decode(bytes)) == 0);
}

TEST_CASE("a JPEG of over 200 megapixels is refused from its header") {
    std::string bytes = jpeg(interleaved(colour), JCS_RGB, jpeg_simple_progression);
    bytes.replace(bytes.find("\xff\xc2") + 5, 4, integer(10'001, 2, true) + integer(20'000, 2, true));
    CHECK(refusal(bytes) == contains("20000x10001 is over the limit of 200 megapixels"));
}

TEST_CASE("a written JPEG keeps colours that change from pixel to pixel") {
    const auto stripes = [](int c, int /*y*/, int x) { return c == x % 2 * 2 ? 200 : 50; };
    CHECK(error(fovea::imaging::encode_jpeg(picture(stripes)), stripes) < 12);
}
