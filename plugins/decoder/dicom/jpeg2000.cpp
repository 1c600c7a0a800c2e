#include "jpeg2000.hpp"

#include <opencv2/core/utils/logger.hpp>
#include <opencv2/imgcodecs.hpp>

#include <algorithm>

namespace fovea::imaging {

std::vector<std::uint16_t> read_jpeg2000(std::string_view bytes, Extent extent, int channels) {
    // The stream starts with its size, which is checked before OpenCV takes memory for it. Boxes may stand before it.
    const std::size_t start = bytes.find("\xff\x4f\xff\x51");
    if (start == std::string_view::npos) refuse_damaged("DICOM", "its pixels are not compressed as it says");
    const std::string_view stream = bytes.substr(start);
    if (stream.rfind("\xff\xd9") == std::string_view::npos) refuse_truncated();
    if (std::cmp_not_equal(integer_at(stream, 8, 4, true), extent.width) ||
        std::cmp_not_equal(integer_at(stream, 12, 4, true), extent.height) ||
        std::cmp_not_equal(integer_at(stream, 40, 2, true), channels))
        refuse_damaged("DICOM", "its JPEG 2000 image has another size than it says");

    // It would remark that a bare stream names no colour space.
    cv::utils::logging::setLogLevel(cv::utils::logging::LOG_LEVEL_SILENT);
    cv::Mat image;
    try {
        image = cv::imdecode(std::vector<std::uint8_t>(stream.begin(), stream.end()), cv::IMREAD_UNCHANGED);
    } catch (const cv::Exception& error) {
        refuse_damaged("JPEG 2000", error.err);
    }
    if (image.rows != extent.height || image.cols != extent.width || image.channels() != channels)
        refuse_damaged("JPEG 2000", "or its samples are signed or subsampled");
    image.convertTo(image, CV_16U);
    std::vector<std::uint16_t> samples(image.ptr<std::uint16_t>(),
                                       image.ptr<std::uint16_t>() + extent.area() * channels);
    // OpenCV gives blue first.
    for (auto pixel = samples.begin(); pixel != samples.end(); pixel += channels) std::reverse(pixel, pixel + channels);
    return samples;
}

} // namespace fovea::imaging
