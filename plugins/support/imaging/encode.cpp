#include "imaging/encode.hpp"

#include <opencv2/imgcodecs.hpp>

namespace fovea::imaging {
namespace {

std::string encode_matrix(const cv::Mat& pixels, const char* extension, const std::vector<int>& settings) {
    std::vector<unsigned char> bytes;
    if (!cv::imencode(extension, pixels, bytes, settings)) throw Error(std::string("cannot encode a ") + extension);
    return {bytes.begin(), bytes.end()};
}

template <class Sample> std::string encode(ConstImage image, const char* extension, const std::vector<int>& settings) {
    constexpr float white = std::numeric_limits<Sample>::max();
    cv::Mat_<cv::Vec<Sample, 3>> bgr(image.height, image.width);
    for (int y = 0; y < image.height; ++y)
        for (int x = 0; x < image.width; ++x)
            for (int c = 0; c < 3; ++c) bgr(y, x)[2 - c] = cv::saturate_cast<Sample>(image(c, y, x) * white);
    return encode_matrix(bgr, extension, settings);
}

} // namespace

std::string encode_png16(ConstImage image) {
    return encode<std::uint16_t>(image, ".png", {});
}

std::string encode_png8(ConstImage image) {
    return encode<std::uint8_t>(image, ".png", {});
}

std::string encode_grey_png(std::span<const std::uint8_t> levels, Extent extent) {
    return encode_matrix({extent.height, extent.width, CV_8U, const_cast<std::uint8_t*>(levels.data())}, ".png", {});
}

std::string encode_jpeg(ConstImage image, int quality) {
    return encode<std::uint8_t>(
        image, ".jpg",
        {cv::IMWRITE_JPEG_QUALITY, quality, cv::IMWRITE_JPEG_SAMPLING_FACTOR, cv::IMWRITE_JPEG_SAMPLING_FACTOR_444});
}

} // namespace fovea::imaging
