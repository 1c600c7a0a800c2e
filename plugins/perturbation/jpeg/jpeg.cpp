// Saves the photograph with libjpeg, with its standard tables and halved chroma, and reads it again.
#include "imaging/optics/disc.hpp"
#include "imaging/optics/fault.hpp"

#include <opencv2/imgcodecs.hpp>

namespace fovea::optics {
namespace {

FOVEA_VECTORISED void to_bgr(ConstImage in, std::uint8_t* bgr) {
    const std::size_t plane = in.extent().area();
    FOVEA_INDEPENDENT
    for (std::size_t i = 0; i < plane; ++i) {
        const auto level = [&](std::size_t channel) {
            return static_cast<std::uint8_t>(static_cast<int>(std::rint(255 * clipped(in.data[channel * plane + i]))));
        };
        bgr[3 * i] = level(2);
        bgr[3 * i + 1] = level(1);
        bgr[3 * i + 2] = level(0);
    }
}

FOVEA_VECTORISED void from_bgr(const std::uint8_t* bgr, Image out) {
    const std::size_t plane = out.extent().area();
    FOVEA_INDEPENDENT
    for (std::size_t i = 0; i < plane; ++i) {
        out.data[i] = static_cast<float>(bgr[3 * i + 2]) / 255;
        out.data[plane + i] = static_cast<float>(bgr[3 * i + 1]) / 255;
        out.data[2 * plane + i] = static_cast<float>(bgr[3 * i]) / 255;
    }
}

void apply(ConstImage in, std::span<const double> theta, std::uint64_t /*seed*/, Image out) {
    cv::Mat bgr(in.height, in.width, CV_8UC3);
    to_bgr(in, bgr.data);
    std::vector<std::uint8_t> file;
    if (!cv::imencode(".jpg", bgr, file, {cv::IMWRITE_JPEG_QUALITY, static_cast<int>(std::lround(theta[0]))}))
        throw Error("cannot encode a JPEG");
    from_bgr(cv::imdecode(file, cv::IMREAD_COLOR, &bgr).data, out);
}

std::string in_words(std::span<const double> most) {
    return "compressed as a JPEG of quality " + rounded(most[0]) + " or more";
}

} // namespace

const Fault fault{
    "jpeg",
    "JPEG compression, by a real codec; it is not smooth, so no verdict is robust",
    {{"quality", "libjpeg's, where 100 stands for none; down to 10 at strength 1", {10, 100}, {1, 100}, 100}},
    in_words,
    apply,
    false};

} // namespace fovea::optics
