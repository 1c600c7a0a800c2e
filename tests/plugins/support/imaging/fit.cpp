#include "imaging/encode.hpp"
#include "samples.hpp"

using namespace samples;
using fovea::Extent;
using fovea::Picture;
using fovea::imaging::Fit;

namespace {

int noise(int /*c*/, int y, int x) {
    return (x * x * 37 + y * 91 + x * y * 13) % 256;
}

Picture listed(Extent extent, const std::vector<double>& values, double scale = 1) {
    return picture([&](int, int y, int x) { return scale * values.at(y * extent.width + x); }, extent);
}

/// From a file that holds the picture's 8-bit samples.
Picture fit_file(const Picture& source, const Fit& how) {
    return decode(fovea::imaging::encode_png16(source), how);
}

Picture fit_floats(const Picture& source, const Fit& how, std::size_t expected_warnings = 0) {
    std::vector<std::string> warnings;
    Picture fitted = fovea::imaging::fit(source, how, warnings);
    CHECK(warnings.size() == expected_warnings);
    return fitted;
}

} // namespace

// The expected values are from Pillow's Image.resize, in modes L and F, and torchvision's Resize and CenterCrop.

TEST_CASE("8-bit samples are resized to PIL's very values") {
    const Picture source = picture(noise, {6, 9});
    CHECK(difference(fit_file(source, {{2, 4}}), listed({2, 4}, {109, 136, 138, 110, 137, 150, 125, 131})) == 0);
    CHECK(difference(fit_file(source, {{2, 4}, "stretch", "bicubic"}),
                     listed({2, 4}, {107, 134, 140, 107, 137, 157, 125, 129})) == 0);
    CHECK(difference(fit_file(listed({1, 3}, {0, 255, 40}), {{1, 7}, "stretch", "bicubic"}),
                     listed({1, 7}, {0, 26, 157, 255, 177, 62, 19})) == 0);
}

TEST_CASE("floats are resized as by PIL, without rounding") {
    const Picture source = picture(noise, {6, 9});
    CHECK(difference(fit_floats(source, {{2, 4}}),
                     listed({2, 4}, {0.426162, 0.531994, 0.538833, 0.430588, 0.538319, 0.588044, 0.492252, 0.512157},
                            255)) < 1e-3);
    CHECK(difference(fit_floats(source, {{2, 4}, "stretch", "bicubic"}),
                     listed({2, 4}, {0.41869, 0.524781, 0.550423, 0.418869, 0.537541, 0.617093, 0.491653, 0.507099},
                            255)) < 1e-3);
    const Picture overshoot = fit_floats(listed({1, 4}, {0, 0, 255, 255}), {{1, 16}, "stretch", "bicubic"});
    CHECK(std::ranges::min(overshoot.view().values()) == 0);
    CHECK(std::ranges::max(overshoot.view().values()) == 1);
}

TEST_CASE("a crop takes torchvision's sizes and centre") {
    const Picture source = picture(noise, {6, 9});
    CHECK(difference(fit_file(source, {{2, 2}, "center-crop", "bicubic", 0.6}), listed({2, 2}, {118, 135, 164, 141})) ==
          0);
    CHECK(difference(fit_file(source, {{2, 2}, "center-crop", "bilinear", 0.39}),
                     listed({2, 2}, {160, 173, 139, 152})) == 0);
    CHECK(difference(fit_file(source, {{2, 2}, "stretch", "bilinear", 0.39}), listed({2, 2}, {169, 114, 137, 126})) ==
          0);
}

TEST_CASE("an image of the right size is copied exactly") {
    const Picture source = picture([](int c, int y, int x) { return colour(c, y, x) + 0.3; });
    CHECK(difference(fit_floats(source, {source.extent(), "center-crop", "bicubic"}), source) == 0);
    CHECK(difference(fit_file(picture(), {source.extent(), "stretch", "bicubic"}), picture()) == 0);
}

TEST_CASE("the fundus fit crops to the disc, leaves out a caption, and pads what the camera cut off") {
    const auto disc = [](int y, int x) { return std::hypot(y - 29.5, x - 29.5) < 30 ? 100 + y + x : 0; };
    const auto frame = [&](int, int y, int x) { return y < 5 && x > 92 ? 255 : disc(y + 6, x - 25); };
    const Picture expected = picture([&](int, int y, int x) { return y >= 6 && y < 54 ? disc(y, x) : 0; }, {60, 60});
    CHECK(difference(fit_floats(picture(frame, {48, 100}), {{60, 60}, "fundus"}), expected) == 0);
    CHECK(difference(fit_file(picture(frame, {48, 100}), {{60, 60}, "fundus"}), expected) == 0);
}

TEST_CASE("without a lit disc the whole frame is used, with a warning") {
    const Fit how{{width, width}, "fundus"};
    const auto padded = [](int c, int y, int x) { return y >= 2 && y < height + 2 ? colour(c, y - 2, x) : 0; };
    CHECK(difference(fit_floats(picture(), how, 1), picture(padded, how.size)) == 0);
    CHECK(difference(fit_floats(Picture({5, 300}), how, 1), Picture(how.size)) == 0);
}

TEST_CASE("an even colour stays even, at any pair of sizes") {
    const auto even = [](int c, int, int) { return 50 + 100 * c; };
    for (const Extent from : {Extent{1, 1}, {1, 40}, {37, 2}, {64, 50}})
        for (const Extent to : {Extent{1, 1}, {3, 17}, {32, 32}})
            for (const char* mode : {"stretch", "center-crop"})
                CHECK(difference(fit_file(picture(even, from), {to, mode, "bicubic", 0.9}), picture(even, to)) == 0);
}
