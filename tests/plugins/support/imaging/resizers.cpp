// resized.py prints the expected numbers, from Pillow 12.3, PyTorch 2.10 and Transformers 5.17.
#include "imaging/encode.hpp"
#include "samples.hpp"

#include <opencv2/imgproc.hpp>

using namespace samples;
using fovea::Extent;
using fovea::Picture;

namespace {

int noise(int /*c*/, int y, int x) {
    return (x * x * 37 + y * 91 + x * y * 13) % 256;
}

Picture fitted(Extent from, fovea::imaging::Fit how, const std::string& resizer) {
    how.resizer = resizer;
    return decode(fovea::imaging::encode_png8(picture(noise, from)), how);
}

/// Any one wrong pixel changes it.
long fingerprint(const Picture& image) {
    long sum = 0;
    for (int i = 0; const float value : image.view().plane(0)) sum += std::lround(255 * value) * (1 + i++ % 97);
    return sum;
}

cv::Mat_<std::uint8_t> resized_by_opencv(Extent from, cv::Size size, int flag) {
    cv::Mat_<cv::Vec3b> source(from.height, from.width);
    for (int y = 0; y < from.height; ++y)
        for (int x = 0; x < from.width; ++x) source(y, x) = cv::Vec3b::all(noise(0, y, x));
    cv::Mat resized;
    cv::resize(source, resized, size, 0, 0, flag);
    cv::Mat_<std::uint8_t> plane;
    cv::extractChannel(resized, plane, 0);
    return plane;
}

Picture picture_of(const cv::Mat_<std::uint8_t>& plane) {
    return picture([&](int, int y, int x) { return plane(y, x); }, {plane.rows, plane.cols});
}

} // namespace

TEST_CASE("Pillow's other filters give its very values, down and up") {
    const auto both = [](const char* interpolation) {
        return std::vector{fingerprint(fitted({90, 140}, {{30, 40}, "stretch", interpolation}, "pillow")),
                           fingerprint(fitted({90, 140}, {{210, 250}, "stretch", interpolation}, "pillow"))};
    };
    CHECK(both("nearest") == std::vector<long>{7325159, 328487107});
    CHECK(both("area") == std::vector<long>{7401381, 328561095});
    CHECK(both("lanczos") == std::vector<long>{7385397, 327954014});
}

TEST_CASE("each version of Transformers gives its own pixels and its own centre") {
    const auto processed = [](const char* resizer, const char* interpolation) {
        return fingerprint(fitted({290, 433}, {{32, 32}, "center-crop", interpolation, 0.9}, resizer));
    };
    CHECK(processed("transformers", "bilinear") == 6229957);
    CHECK(processed("transformers", "bicubic") == 6229156);
    CHECK(processed("transformers-4", "bilinear") == 6229965);
    CHECK(processed("transformers-4", "bicubic") == 6229164);
}

TEST_CASE("between two pixels that are equally near, Transformers takes PyTorch's") {
    CHECK(fingerprint(fitted({270, 90}, {{81, 27}, "stretch", "nearest"}, "transformers")) == 13866693);
}

TEST_CASE("PyTorch's interpolate gives its very values without antialiasing") {
    for (const auto& [interpolation, expected] :
         {std::pair{"bilinear", 7832027}, {"bicubic", 7797175}, {"nearest", 7576946}})
        CHECK(fingerprint(fitted({90, 140}, {{36, 35}, "stretch", interpolation}, "torch")) == expected);
}

TEST_CASE("OpenCV's filters give its very values") {
    for (const auto& [interpolation, flag] : {std::pair{"nearest", cv::INTER_NEAREST},
                                              {"bilinear", cv::INTER_LINEAR},
                                              {"bicubic", cv::INTER_CUBIC},
                                              {"area", cv::INTER_AREA},
                                              {"lanczos", cv::INTER_LANCZOS4}})
        CHECK(difference(fitted({90, 140}, {{31, 37}, "stretch", interpolation}, "opencv"),
                         picture_of(resized_by_opencv({90, 140}, {37, 31}, flag))) == 0);
}

TEST_CASE("with OpenCV a centre crop rounds the longer side and floors the margin, as albumentations does") {
    // 140 x 30 / 90 is 46.7, and the margins of 47 less 28 are 9 and 10.
    CHECK(difference(fitted({90, 140}, {{28, 28}, "center-crop", "bilinear", 0.92}, "opencv"),
                     picture_of(resized_by_opencv({90, 140}, {47, 30}, cv::INTER_LINEAR)(cv::Rect(9, 1, 28, 28)))) ==
          0);
}

TEST_CASE("every resizer pads the fundus fit in the same place") {
    for (const char* resizer : {"opencv", "torch", "transformers"})
        CHECK(difference(fitted({20, 25}, {{25, 25}, "fundus"}, resizer),
                         fitted({20, 25}, {{25, 25}, "fundus"}, "pillow")) == 0);
}
