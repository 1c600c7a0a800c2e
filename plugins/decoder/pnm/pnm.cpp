// Netpbm's PGM and PPM, as text or binary. Samples are scaled by the maximum that the header states,
// as for a camera's 12 bits. OpenCV's reader neither does that nor tells the maximum.
#include "imaging/decoding/reading.hpp"

#include <charconv>

namespace fovea::imaging {
namespace {

/// Takes a number from the start of `rest`, after any space and comments.
std::uint32_t take_number(std::string_view& rest) {
    for (;;) {
        rest.remove_prefix(std::min(rest.size(), rest.find_first_not_of(" \t\r\n")));
        if (!rest.starts_with('#')) break;
        rest.remove_prefix(std::min(rest.size(), rest.find_first_of("\r\n")));
    }
    if (rest.empty()) refuse_truncated();
    std::uint32_t number = 0;
    const auto [end, failure] = std::from_chars(rest.data(), rest.data() + rest.size(), number);
    if (failure != std::errc()) refuse_damaged("PPM", "a number is expected");
    rest.remove_prefix(end - rest.data());
    return number;
}

struct PnmDecoder {
    struct Options {};

    static void declare(Params<Options>& params) {
        params.about("PGM and PPM, as text or binary");
        params.files({"*.ppm", "*.pgm", "*.pnm"});
        // P2, P3, P5 or P6, and then white space.
        for (const std::string magic : {"5032", "5033", "5035", "5036"})
            for (const char* space : {"20", "09", "0d", "0a"}) params.signature(magic + space);
    }

    Raster decode(std::string_view bytes) const {
        if (bytes.size() < 3) refuse_truncated();
        const bool binary = bytes[1] >= '5';
        const std::size_t channels = bytes[1] == '3' || bytes[1] == '6' ? 3 : 1;
        std::string_view rest = bytes.substr(2);
        const std::uint32_t width = take_number(rest);
        const std::uint32_t height = take_number(rest);
        const std::uint32_t white = take_number(rest);
        Raster::check_size(height, width);
        if (white < 1 || white > 0xffff) refuse_damaged("PPM", "its maximum is not in 1..65535");
        const std::size_t size = white > 0xff ? 2 : 1;
        const std::size_t count = channels * height * width;
        if (rest.size() <= count * size) refuse_truncated();
        rest.remove_prefix(1);

        Raster raster(height, width, white == 0xff ? 8 : 16);
        const std::size_t copies = 3 / channels;
        for (std::size_t i = 0; i < count; ++i) {
            const std::uint32_t sample = binary ? integer_at(rest, i * size, size, true) : take_number(rest);
            if (sample > white) refuse_damaged("PPM", "a sample is over its maximum");
            for (std::size_t copy = 0; copy < copies; ++copy) raster.set(i * copies + copy, sample, white);
        }
        return raster;
    }
};

} // namespace
} // namespace fovea::imaging

FOVEA_DECODER(fovea::imaging::PnmDecoder, "pnm")
