#include "imaging/resample.hpp"

#include <fmt/format.h>
#include <opencv2/imgproc.hpp>

#include <algorithm>

namespace fovea::imaging {
namespace {

int flag_of(Kernel kernel) {
    switch (kernel) {
    case Kernel::nearest: return cv::INTER_NEAREST;
    case Kernel::area: return cv::INTER_AREA;
    case Kernel::bicubic: return cv::INTER_CUBIC;
    case Kernel::lanczos: return cv::INTER_LANCZOS4;
    case Kernel::bilinear: break;
    }
    return cv::INTER_LINEAR;
}

/// `Stored` is what OpenCV computes on.
template <class Stored, class Sample>
Picture resample_as(const Pixels<Sample>& source, const Axis& rows, const Axis& columns, Kernel kernel) {
    using Pixel = cv::Vec<Stored, 3>;
    cv::Mat_<Pixel> frame(rows.length, columns.length, Pixel());
    for (int y = 0; y < source.extent.height; ++y) {
        Pixel* line = frame[y - rows.start] - columns.start;
        for (int x = 0; x < source.extent.width; ++x)
            for (int c = 0; c < 3; ++c) line[x][c] = source.at(y, x)[c * source.channel];
    }
    cv::Mat_<Pixel> resized;
    cv::resize(frame, resized, {columns.resized, rows.resized}, 0, 0, flag_of(kernel));
    if constexpr (sizeof(Sample) == 1 && std::same_as<Stored, float>) {
        cv::Mat bytes;
        resized.convertTo(bytes, CV_8U); // a half goes to the even side, as in PyTorch
        bytes.convertTo(resized, CV_32F);
    }

    Picture picture({rows.count, columns.count});
    const Image out = picture.view();
    for (int c = 0; c < 3; ++c)
        for (int y = 0; y < rows.count; ++y)
            for (int x = 0; x < columns.count; ++x)
                out(c, y, x) = std::clamp(resized(rows.first + y, columns.first + x)[c] / source.white, 0.0F, 1.0F);
    return picture;
}

} // namespace

template <class Sample>
Picture opencv_resample(const Pixels<Sample>& source, const Axis& rows, const Axis& columns, Kernel kernel,
                        bool as_floats) {
    constexpr double most_pixels = 4e8;
    if (std::max(1.0 * rows.length * columns.length, 1.0 * rows.resized * columns.resized) > most_pixels)
        throw InputError(fmt::format("an image of {}x{} is too narrow to fit\nset model.fit = \"stretch\"",
                                     source.extent.width, source.extent.height));
    return as_floats ? resample_as<float>(source, rows, columns, kernel)
                     : resample_as<Sample>(source, rows, columns, kernel);
}

template Picture opencv_resample(const Pixels<std::uint8_t>&, const Axis&, const Axis&, Kernel, bool);
template Picture opencv_resample(const Pixels<std::uint16_t>&, const Axis&, const Axis&, Kernel, bool);
template Picture opencv_resample(const Pixels<float>&, const Axis&, const Axis&, Kernel, bool);

} // namespace fovea::imaging
