#include "imaging/encode.hpp"
#include "samples.hpp"

#include <png.h>
#include <tiffio.h>
#include <webp/encode.h>

using namespace samples;
using harness::contains;
using namespace std::string_literals;

namespace {

int with_alpha(int c, int y, int x) {
    return c < 3 ? colour(c, y, x) : 10 * x;
}

/// In steps of 1/255, with detail that 8 bits would lose.
double deep(int c, int y, int x) {
    return (colour(c, y, x) * 257 + 100) / 257.0;
}

std::string words(int channels, bool big_endian) {
    std::string bytes;
    for (const unsigned char byte : interleaved(channels == 1 ? grey : colour, channels))
        bytes += integer(byte * 257 + 100, 2, big_endian);
    return bytes;
}

std::string png(std::string pixels, int type, int bits = 8, int interlace = PNG_INTERLACE_NONE, std::string exif = {}) {
    std::string bytes;
    png_structp writer = png_create_write_struct(PNG_LIBPNG_VER_STRING, nullptr, nullptr, nullptr);
    png_infop info = png_create_info_struct(writer);
    const auto append = [](png_structp self, png_bytep data, std::size_t size) {
        static_cast<std::string*>(png_get_io_ptr(self))->append(data, data + size);
    };
    png_set_write_fn(writer, &bytes, append, [](png_structp) {});
    png_set_IHDR(writer, info, width, height, bits, type, interlace, 0, 0);
    png_set_compression_level(writer, 0);
    std::array<png_color, 256> palette{};
    for (int i = 0; i < 256; ++i) palette.at(i) = {static_cast<png_byte>(i), static_cast<png_byte>(255 - i), 7};
    if (type == PNG_COLOR_TYPE_PALETTE) png_set_PLTE(writer, info, palette.data(), palette.size());
    if (!exif.empty()) png_set_eXIf_1(writer, info, exif.size(), reinterpret_cast<png_bytep>(exif.data()));
    std::array<png_bytep, height> rows{};
    for (std::size_t y = 0; y < height; ++y)
        rows.at(y) = reinterpret_cast<png_bytep>(&pixels[y * pixels.size() / height]);
    png_set_rows(writer, info, rows.data());
    png_write_png(writer, info, PNG_TRANSFORM_IDENTITY, nullptr);
    png_destroy_write_struct(&writer, &info);
    return bytes;
}

using Tags = std::map<std::uint32_t, int>;

/// `blocks` are the strips or the tiles.
std::string tif(std::vector<std::string> blocks, Tags tags, const char* mode = "wl") {
    const harness::Scratch scratch;
    TIFF* file = TIFFOpen((scratch / "image").c_str(), mode);
    tags.merge(Tags{{TIFFTAG_IMAGEWIDTH, width},
                    {TIFFTAG_IMAGELENGTH, height},
                    {TIFFTAG_BITSPERSAMPLE, 8},
                    {TIFFTAG_SAMPLESPERPIXEL, 3},
                    {TIFFTAG_PHOTOMETRIC, PHOTOMETRIC_RGB},
                    {TIFFTAG_PLANARCONFIG, PLANARCONFIG_CONTIG}});
    for (const auto& [tag, value] : tags) TIFFSetField(file, tag, value);
    const std::uint16_t alpha = EXTRASAMPLE_UNASSALPHA;
    if (tags[TIFFTAG_SAMPLESPERPIXEL] == 4 && tags[TIFFTAG_PHOTOMETRIC] == PHOTOMETRIC_RGB)
        TIFFSetField(file, TIFFTAG_EXTRASAMPLES, 1, &alpha);
    const auto write = tags.contains(TIFFTAG_TILEWIDTH) ? TIFFWriteEncodedTile : TIFFWriteEncodedStrip;
    for (std::size_t i = 0; i < blocks.size(); ++i) write(file, i, blocks[i].data(), std::ssize(blocks[i]));
    TIFFClose(file);
    return harness::read(scratch / "image");
}

std::string bmp(int rows, int columns) {
    const std::string pixels =
        interleaved([&](int c, int y, int x) { return colour(2 - c, rows < 0 ? y : height - 1 - y, x); });
    return "BM" + integer(54 + pixels.size(), 4) + integer(0, 4) + integer(54, 4) + integer(40, 4) +
           integer(columns, 4) + integer(rows, 4) + integer(1, 2) + integer(24, 2) + std::string(24, '\0') + pixels;
}

std::string webp() {
    const std::string pixels = interleaved(colour);
    std::uint8_t* out = nullptr;
    const std::size_t size =
        WebPEncodeLosslessRGB(reinterpret_cast<const std::uint8_t*>(pixels.data()), width, height, 3 * width, &out);
    std::string bytes(out, out + size);
    WebPFree(out);
    return bytes;
}

} // namespace

TEST_CASE("every kind of PNG gives its picture in RGB") {
    CHECK(error(png(interleaved(colour), PNG_COLOR_TYPE_RGB)) == 0);
    CHECK(error(png(interleaved(colour), PNG_COLOR_TYPE_RGB, 8, PNG_INTERLACE_ADAM7)) == 0);
    CHECK(error(png(interleaved(with_alpha, 4), PNG_COLOR_TYPE_RGBA)) == 0);
    CHECK(error(png(interleaved(grey, 1), PNG_COLOR_TYPE_GRAY), grey) == 0);
    CHECK(error(png(interleaved(grey, 1), PNG_COLOR_TYPE_PALETTE),
                [](int c, int y, int x) { return std::array{grey(c, y, x), 255 - grey(c, y, x), 7}.at(c); }) == 0);
    CHECK(error(png(words(3, true), PNG_COLOR_TYPE_RGB, 16), deep) < 1e-3);
    CHECK(error(png(words(1, true), PNG_COLOR_TYPE_GRAY, 16), [](int, int y, int x) { return deep(2, y, x); }) < 1e-3);
    CHECK(difference(decode(png(interleaved(colour), PNG_COLOR_TYPE_RGB, 8, 0, exif(6))), turned_clockwise()) == 0);
}

TEST_CASE("a written PNG keeps 16 bits, and clips what is out of range") {
    CHECK(error(fovea::imaging::encode_png16(picture(deep)), deep) < 1e-3);
    CHECK(error(fovea::imaging::encode_png16(picture([](int c, int, int) { return 300 * c - 300; })),
                [](int c, int, int) { return c == 2 ? 255 : 0; }) == 0);
}

TEST_CASE("every kind of TIFF gives its picture in RGB") {
    const std::string rgb = interleaved(colour);
    CHECK(error(tif({rgb}, {{TIFFTAG_COMPRESSION, COMPRESSION_LZW}})) == 0);
    CHECK(error(tif({rgb.substr(0, 16 * width * 3), rgb.substr(16 * width * 3)}, {{TIFFTAG_ROWSPERSTRIP, 16}})) == 0);
    CHECK(error(tif({interleaved(with_alpha, 4)}, {{TIFFTAG_SAMPLESPERPIXEL, 4}})) == 0);
    CHECK(error(tif({words(3, false)}, {{TIFFTAG_BITSPERSAMPLE, 16}}, "wb"), deep) < 1e-3);
    CHECK(error(tif({interleaved(grey, 1)},
                    {{TIFFTAG_SAMPLESPERPIXEL, 1}, {TIFFTAG_PHOTOMETRIC, PHOTOMETRIC_MINISWHITE}}),
                [](int c, int y, int x) { return 255 - grey(c, y, x); }) == 0);
    CHECK(difference(decode(tif({rgb}, {{TIFFTAG_ORIENTATION, 6}})), turned_clockwise()) == 0);

    const std::string inks = interleaved([](int c, int y, int x) { return c < 3 ? 255 - colour(c, y, x) : 0; }, 4);
    const Tags cmyk{
        {TIFFTAG_SAMPLESPERPIXEL, 4}, {TIFFTAG_PHOTOMETRIC, PHOTOMETRIC_SEPARATED}, {TIFFTAG_ORIENTATION, 6}};
    CHECK(difference(decode(tif({inks}, cmyk)), turned_clockwise()) == 0);

    std::vector<std::string> tiles(12);
    for (int tile = 0; tile < 12; ++tile)
        for (int i = 0; i < 256; ++i)
            tiles[tile] += static_cast<char>(colour(tile / 4, tile / 2 % 2 * 16 + i / 16, tile % 2 * 16 + i % 16));
    CHECK(error(tif(tiles, {{TIFFTAG_TILEWIDTH, 16},
                            {TIFFTAG_TILELENGTH, 16},
                            {TIFFTAG_PLANARCONFIG, PLANARCONFIG_SEPARATE}})) == 0);
}

TEST_CASE("BMP, WebP and PPM give their picture in RGB") {
    CHECK(error(bmp(height, width)) == 0);
    CHECK(error(bmp(-height, width)) == 0);
    CHECK(error(webp()) == 0);
    CHECK(error("P6\n# a comment\n24 20\n255\n" + interleaved(colour)) == 0);
    CHECK(error("P6 24 20 65535\n" + words(3, true), deep) < 1e-3);
    CHECK(difference(decode("P2 2 1 1023\n341 1023\n"),
                     picture([](int, int, int x) { return x == 0 ? 85 : 255; }, {1, 2})) == 0);
}

TEST_CASE("a truncated file of any format is refused") {
    check_cuts(png(interleaved(colour), PNG_COLOR_TYPE_RGB));
    check_cuts(tif({interleaved(colour)}, {}));
    check_cuts(bmp(height, width));
    check_cuts(webp());
    check_cuts("P6 24 20 255\n" + interleaved(colour));
}

TEST_CASE("what is not a whole image is refused by name, with the cause") {
    CHECK(refusal("") == contains("cannot read eye.png: the file is empty"));
    CHECK(refusal("version https://git-lfs.github.com/spec/v1\noid sha256:4d7a\n") == contains("git lfs pull"));
    CHECK(refusal("<html>not found</html>") == contains("convert it to one of bmp, dicom, jpg, png"));
    CHECK(refusal(tif({words(3, false)}, {{TIFFTAG_BITSPERSAMPLE, 16}, {TIFFTAG_SAMPLEFORMAT, SAMPLEFORMAT_INT}})) ==
          contains("signed"));
    std::string flipped = png(interleaved(colour), PNG_COLOR_TYPE_RGB);
    ++flipped[flipped.size() / 2];
    CHECK(refusal(flipped) == contains("the PNG data is damaged"));
}

TEST_CASE("an image of over 200 megapixels is refused from its header") {
    // The header's CRC-32 is from Python's zlib.
    const std::string header = "\x89PNG\r\n\x1a\n\0\0\0\rIHDR"s + integer(20'000, 4, true) + integer(10'001, 4, true) +
                               "\x08\x02\0\0\0"s + integer(0xbd1a0c50, 4, true);
    for (const std::string& bytes :
         {header + "\0\0\0\0IDAT"s, bmp(10'001, 20'000), "P6 20000 10001 255\n"s,
          tif({interleaved(colour)}, {{TIFFTAG_IMAGEWIDTH, 20'000}, {TIFFTAG_IMAGELENGTH, 10'001}})})
        CHECK(refusal(bytes) == contains("20000x10001 is over the limit of 200 megapixels"));
}
