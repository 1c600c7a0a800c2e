// Antialiased resampling as PIL defines it: a separable kernel, widened by the factor of reduction, across and then
// down. 8-bit samples are rounded and clipped after each pass, as PIL does, since that is what pretrained networks saw.
#pragma once

#include "imaging/pixels.hpp"

namespace fovea::imaging {

enum class Kernel { bilinear, bicubic };

/// The source's pixels from `start` on, `length` of them, become `resized` pixels, of which `count` are kept from
/// `first` on. What lies outside the source is black.
struct Axis {
    int start = 0;
    int length = 0;
    int resized = 0;
    int first = 0;
    int count = 0;
};

template <class Sample>
Picture resample(const Pixels<Sample>& source, const Axis& rows, const Axis& columns, Kernel kernel);

} // namespace fovea::imaging
