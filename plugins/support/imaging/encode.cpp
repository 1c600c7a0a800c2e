#include "imaging/encode.hpp"

#include <opencv2/imgcodecs.hpp>

namespace fovea::imaging {
namespace {

template <class Sample> std::string encode(ConstImage image, const char* extension, const std::vector<int>& settings) {
    constexpr float white = std::numeric_limits<Sample>::max();
    cv::Mat_<cv::Vec<Sample, 3>> bgr(image.height, image.width);
    for (int y = 0; y < image.height; ++y)
        for (int x = 0; x < image.width; ++x)
            for (int c = 0; c < 3; ++c) bgr(y, x)[2 - c] = cv::saturate_cast<Sample>(image(c, y, x) * white);
    std::vector<unsigned char> bytes;
    if (!cv::imencode(extension, bgr, bytes, settings)) throw Error(std::string("cannot encode a ") + extension);
    return {bytes.begin(), bytes.end()};
}

} // namespace

std::string encode_png16(ConstImage image) {
    return encode<std::uint16_t>(image, ".png", {});
}

std::string encode_png8(ConstImage image) {
    return encode<std::uint8_t>(image, ".png", {});
}

std::string encode_jpeg(ConstImage image, int quality) {
    return encode<std::uint8_t>(
        image, ".jpg",
        {cv::IMWRITE_JPEG_QUALITY, quality, cv::IMWRITE_JPEG_SAMPLING_FACTOR, cv::IMWRITE_JPEG_SAMPLING_FACTOR_444});
}

} // namespace fovea::imaging
