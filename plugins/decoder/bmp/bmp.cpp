#include "imaging/decoding/reading.hpp"

#include <opencv2/imgcodecs.hpp>

namespace fovea::imaging {
namespace {

struct BmpDecoder {
    struct Options {};

    static void declare(Params<Options>& params) {
        params.about("BMP");
        params.files({"*.bmp"});
        params.signature("424d??????????????????????????000000");
    }

    Raster decode(std::string_view bytes) const {
        if (bytes.size() < 30) refuse_truncated();
        // The first kind of header has 16-bit sides. In the others, a negative height puts the top row first.
        const bool old = integer_at(bytes, 14, 4) == 12;
        const auto side = [&](std::size_t offset) {
            return std::int64_t{static_cast<std::int32_t>(integer_at(bytes, offset, old ? 2 : 4))};
        };
        const std::int64_t width = side(18);
        const std::int64_t height = std::abs(side(old ? 20 : 22));
        Raster::check_size(height, width);

        // OpenCV would tell of a short file only on the standard error.
        const std::uint32_t compression = old ? 0 : integer_at(bytes, 30, 4);
        const bool run_length = compression == 1 || compression == 2;
        const std::size_t row_size = (width * integer_at(bytes, old ? 24 : 28, 2) + 31) / 32 * 4;
        if (bytes.size() < integer_at(bytes, 10, 4) + (run_length ? integer_at(bytes, 34, 4) : height * row_size))
            refuse_truncated();

        cv::Mat bgr;
        try {
            bgr = cv::imdecode({reinterpret_cast<const unsigned char*>(bytes.data()), static_cast<int>(bytes.size())},
                               cv::IMREAD_COLOR);
        } catch (const cv::Exception& failure) {
            refuse_damaged("BMP", failure.err);
        }
        if (bgr.empty()) refuse_damaged("BMP", "its header or its compression is not known");
        Raster raster(bgr.rows, bgr.cols, 8);
        for (std::size_t i = 0; i < raster.bytes.size(); i += 3)
            std::reverse_copy(bgr.data + i, bgr.data + i + 3, &raster.bytes[i]);
        return raster;
    }
};

} // namespace
} // namespace fovea::imaging

FOVEA_DECODER(fovea::imaging::BmpDecoder, "bmp")
