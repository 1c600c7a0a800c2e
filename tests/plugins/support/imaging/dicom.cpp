#include "dicom_file.hpp"
#include "imaging/encode.hpp"

using namespace samples;
using harness::contains;
using namespace std::string_literals;

namespace {

std::string plane(int channel, const Samples& sample = colour) {
    return interleaved([&](int, int y, int x) { return sample(channel, y, x); }, 1);
}

/// PS3.3 C.7.6.3.1.2.
double ybr(int c, int y, int x) {
    constexpr std::array<std::array<double, 4>, 3> matrix{
        {{0.299, 0.587, 0.114, 0}, {-0.1687, -0.3313, 0.5, 128}, {0.5, -0.4187, -0.0813, 128}}};
    const auto& row = matrix.at(c);
    return row[0] * colour(0, y, x) + row[1] * colour(1, y, x) + row[2] * colour(2, y, x) + row[3];
}

/// PS3.5 annex G, with each row as one literal run.
std::string run_lengths(const Samples& sample = colour) {
    std::string header = integer(3, 4);
    std::string segments;
    for (int c = 0; c < 3; ++c) {
        header += integer(64 + segments.size(), 4);
        for (std::size_t y = 0; y < height; ++y)
            segments += static_cast<char>(width - 1) + plane(c, sample).substr(y * width, width);
    }
    header.resize(64);
    return header + segments;
}

/// T.81 annex H, with components called R, G and B, all 64. The bit 0 repeats a sample, and 10 0111111 takes 64 from
/// the first prediction of 128.
std::string lossless_dark_grey() {
    const auto segment = [](char marker, const std::string& body) {
        return "\xff"s + marker + integer(body.size() + 2, 2, true) + body;
    };
    return "\xff\xd8" +
           segment('\xc3', "\x08" + integer(height, 2, true) + integer(width, 2, true) + "\3R\x11\0G\x11\0B\x11\0"s) +
           segment('\xc4', "\0\1\1"s + std::string(14, '\0') + "\0\7"s) + segment('\xda', "\3R\0G\0B\0\1\0\0"s) +
           "\x9f\xcf\xe7\xe0" + std::string(3 * height * width / 8 - 1, '\0') + "\xff\xd9";
}

constexpr const char* rle = "1.2.840.10008.1.2.5";
constexpr const char* jpeg = "1.2.840.10008.1.2.4.50";
constexpr const char* jpeg2000 = "1.2.840.10008.1.2.4.90";

std::string stream(const std::string& name) {
    return harness::read(harness::source_path("tests/plugins/support/imaging/jpeg2000/" + name + ".j2k"));
}

} // namespace

TEST_CASE("a DICOM in any layout gives its picture in RGB") {
    CHECK(error(Dicom{}.bytes()) == 0);
    CHECK(error(Dicom{.syntax = "1.2.840.10008.1.2"}.bytes()) == 0);
    CHECK(error(Dicom{.syntax = "1.2.840.10008.1.2.2"}.bytes()) == 0);
    CHECK(error(Dicom{.pixels = plane(0) + plane(1) + plane(2), .planar = 1}.bytes()) == 0);
    CHECK(error(Dicom{.pixels = run_lengths(), .syntax = rle}.bytes()) == 0);
    CHECK(error(Dicom{fovea::imaging::encode_jpeg(picture(), 100), "YBR_FULL_422", jpeg}.bytes()) < 3.5);
    CHECK(error(Dicom{interleaved(ybr), "YBR_FULL"}.bytes()) < 3.5);

    // Two pixels share their chroma, so they are given one colour.
    const auto pairs = [](int c, int y, int x) { return ybr(x % 2 == 0 ? 0 : c + 1, y, x / 2 * 2); };
    CHECK(error(Dicom{interleaved(pairs, 2), "YBR_FULL_422"}.bytes(),
                [](int c, int y, int x) { return colour(c, y, x / 2 * 2); }) < 3.5);
}

TEST_CASE("a grey DICOM spans its stored bits, and MONOCHROME1 is inverted") {
    CHECK(error(Dicom{plane(2), "MONOCHROME2"}.bytes(), grey) == 0);
    CHECK(error(Dicom{plane(2), "MONOCHROME1"}.bytes(), [](int c, int y, int x) { return 255 - grey(c, y, x); }) <
          1.01);
    std::string words;
    for (const unsigned char byte : plane(2)) words += integer(16 * byte, 2, true);
    const Dicom deep{.pixels = words, .colours = "MONOCHROME2", .syntax = "1.2.840.10008.1.2.2", .bits = 12};
    CHECK(error(deep.bytes(), [](int c, int y, int x) { return 16 * grey(c, y, x) * 255.0 / 4095; }) < 0.1);
}

TEST_CASE("a DICOM in JPEG 2000 gives its picture in any colour space and depth") {
    CHECK(error(Dicom{stream("rgb"), "RGB", jpeg2000}.bytes()) == 0);
    CHECK(error(Dicom{stream("transformed"), "YBR_RCT", jpeg2000}.bytes()) == 0);
    CHECK(error(Dicom{stream("lossy"), "YBR_ICT", "1.2.840.10008.1.2.4.91"}.bytes()) < 3.5);
    CHECK(error(Dicom{stream("ybr"), "YBR_FULL", jpeg2000}.bytes()) < 3.5);
    CHECK(error(Dicom{.pixels = stream("deep"), .colours = "MONOCHROME2", .syntax = jpeg2000, .bits = 12}.bytes(),
                [](int c, int y, int x) { return 16 * grey(c, y, x) * 255.0 / 4095; }) < 0.1);
}

TEST_CASE("a DICOM whose header and stream disagree on the colour space gives its picture") {
    const std::string photograph = fovea::imaging::encode_jpeg(picture(), 100);
    for (const Dicom& file : {
             Dicom{stream("ybr"), "YBR_FULL_422", jpeg2000},
             Dicom{stream("transformed"), "RGB", jpeg2000},
             Dicom{stream("transformed"), "YBR_FULL", jpeg2000},
             Dicom{stream("lossy"), "YBR_FULL_422", jpeg2000},
             Dicom{stream("ybr-transformed"), "YBR_FULL", jpeg2000},
             Dicom{stream("ybr-boxed"), "RGB", jpeg2000},
             Dicom{.pixels = stream("rgb"), .syntax = jpeg2000, .bits = 16},
             Dicom{photograph, "RGB", jpeg},
             Dicom{photograph, "RGB", "1.2.840.10008.1.2.4.51"},
             Dicom{run_lengths(ybr), "YBR_FULL_422", rle},
             Dicom{run_lengths(), "YBR_RCT", rle},
             Dicom{interleaved(ybr), "YBR_FULL_422"},
             Dicom{.colours = "YBR_ICT"},
         }) {
        CAPTURE(file.colours);
        CAPTURE(file.syntax);
        CHECK(error(file.bytes()) < 3.5);
    }
    CHECK(error(Dicom{lossless_dark_grey(), "YBR_FULL", "1.2.840.10008.1.2.4.70"}.bytes(),
                [](int, int, int) { return 64; }) == 0);
}

TEST_CASE("a DICOM in High-Throughput JPEG 2000 gives its picture") {
    for (const std::string number : {"201", "202", "203"})
        CHECK(error(Dicom{stream("high-throughput"), "YBR_RCT", "1.2.840.10008.1.2.4." + number}.bytes()) == 0);
}

TEST_CASE("EXIF data within a DICOM does not turn it") {
    const std::string photograph = fovea::imaging::encode_jpeg(picture(), 100);
    const std::string turned = photograph.substr(0, 2) + "\xff\xe1" + integer(exif(6).size() + 8, 2, true) +
                               "Exif\0\0"s + exif(6) + photograph.substr(2);
    REQUIRE(decode(turned).extent() == fovea::Extent{width, height});
    CHECK(error(Dicom{turned, "YBR_FULL_422", jpeg}.bytes()) < 3.5);
}

TEST_CASE("a DICOM that cannot be read is refused with the cause, and without the patient") {
    const std::string photograph = fovea::imaging::encode_jpeg(picture(), 100);
    const std::vector<std::pair<Dicom, std::string>> cases{
        {{.syntax = "1.2.840.10008.1.2.4.100"}, "(1.2.840.10008.1.2.4.100), cannot be read"},
        {{.syntax = jpeg2000}, "not compressed as it says"},
        {{.pixels = stream("rgb"), .syntax = jpeg2000, .rows = height + 1}, "another size"},
        {{.pixels = stream("rgb").substr(0, 200), .syntax = jpeg2000}, "truncated"},
        {{.syntax = "1.2.826.0.1.3680043.9.9.9"}, "1.2.826.0.1.3680043.9.9.9"},
        {{.frames = "2"}, "2 frames"},
        {{.rows = 10'001, .columns = 20'000}, "200 megapixels"},
        {{.rows = height + 1}, "truncated"},
        {{.pixels = photograph.substr(0, photograph.size() - 40), .syntax = jpeg}, "truncated"},
        {{.pixels = run_lengths().substr(0, 1400), .syntax = rle}, "truncated"},
        {{.pixels = photograph.substr(0, photograph.size() - 40), .syntax = "1.2.840.10008.1.2.4.51"}, "truncated"},
    };
    for (const auto& [file, cause] : cases) {
        CHECK(refusal(file.bytes()) == contains(cause));
        CHECK_FALSE(refusal(file.bytes()) == contains("Doe"));
    }
    check_cuts(Dicom{}.bytes());
    check_cuts(Dicom{.pixels = run_lengths(), .syntax = rle}.bytes());
}
