#include "jpeg2000.hpp"

#include <opencv2/core/utils/logger.hpp>
#include <opencv2/imgcodecs.hpp>

#include <algorithm>
#include <cmath>

namespace fovea::imaging {
namespace {

/// Whether the stream was made from RGB by a colour transform, which decoding undoes (T.800, A.6.1).
bool has_colour_transform(std::string_view stream) {
    constexpr std::uint32_t coding_style = 0xff52;
    for (std::size_t at = 2; integer_at(stream, at, 1) == 0xff; at += 2 + integer_at(stream, at + 2, 2, true))
        if (integer_at(stream, at, 2, true) == coding_style) return integer_at(stream, at + 8, 1) != 0;
    return false;
}

/// Luminance and chroma stand for colours within the RGB cube. A photograph in RGB, read as such, leaves it.
bool can_be_ybr(const Jpeg2000Frame& frame) {
    const double half = std::ldexp(1, frame.bits - 1);
    std::size_t outside = 0;
    for (std::size_t i = 0; i + 2 < frame.samples.size(); i += 3) {
        const double y = frame.samples[i] / half - 1;
        const double b = frame.samples[i + 1] / half - 1;
        const double r = frame.samples[i + 2] / half - 1;
        const double furthest =
            std::max({std::abs(y + 1.402 * r), std::abs(y - 0.344 * b - 0.714 * r), std::abs(y + 1.772 * b)});
        if (furthest > 1.15) ++outside;
    }
    return 100 * outside <= frame.samples.size() / 3;
}

/// `boxes` are those of a JP2 file, which some exports keep, and `tagged` is the word of the DICOM header.
bool is_ybr(const Jpeg2000Frame& frame, std::string_view boxes, std::string_view stream, bool tagged) {
    constexpr std::uint32_t srgb = 16;
    constexpr std::uint32_t sycc = 18;
    const std::size_t box = boxes.find("colr\x01");
    const std::uint32_t space = box == std::string_view::npos ? 0 : integer_at(boxes, box + 7, 4, true);
    const bool agreed = tagged ? space != srgb && !has_colour_transform(stream) : space != sycc;
    return agreed ? tagged : can_be_ybr(frame);
}

} // namespace

Jpeg2000Frame read_jpeg2000(std::string_view bytes, Extent extent, int channels, bool ybr) {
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
    Jpeg2000Frame frame{std::move(samples), static_cast<int>(integer_at(stream, 42, 1)) + 1};
    frame.ybr = channels == 3 && is_ybr(frame, bytes.substr(0, start), stream, ybr);
    return frame;
}

} // namespace fovea::imaging
