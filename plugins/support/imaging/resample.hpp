// Resampling as other libraries do it, each to its own pixel, since that is what a network saw when it learned.
#pragma once

#include "imaging/pixels.hpp"

namespace fovea::imaging {

enum class Kernel { bilinear, bicubic, nearest, area, lanczos };

/// The source's pixels from `start` on, `length` of them, become `resized` pixels, of which `count` are kept from
/// `first` on. What lies outside the source is black.
struct Axis {
    int start = 0;
    int length = 0;
    int resized = 0;
    int first = 0;
    int count = 0;
};

/// Antialiased, as Pillow defines it: a separable kernel, widened by the factor of reduction, across and then down.
/// 8-bit samples are rounded and clipped after each pass. PyTorch does the same to bytes, with `short_weights`.
template <class Sample>
Picture resample(const Pixels<Sample>& source, const Axis& rows, const Axis& columns, Kernel kernel,
                 bool short_weights = false);

/// By cv::resize, which does not antialias. `as_floats`, it is PyTorch's `interpolate`, with 8-bit samples rounded only
/// at the end, as torchvision does. The axes must cover the whole source.
template <class Sample>
Picture opencv_resample(const Pixels<Sample>& source, const Axis& rows, const Axis& columns, Kernel kernel,
                        bool as_floats);

} // namespace fovea::imaging
