#pragma once

#include "imaging/encode.hpp"
#include "imaging/fit.hpp"

#include <algorithm>

namespace fovea::pipeline {

/// A picture for a report: a JPEG, reduced if it is larger than a report can show.
inline std::string preview(ConstImage image) {
    constexpr int longest = 640;
    const int side = std::max(image.height, image.width);
    if (side <= longest) return imaging::encode_jpeg(image);
    const Extent size{std::max(1, image.height * longest / side), std::max(1, image.width * longest / side)};
    std::vector<std::string> warnings;
    return imaging::encode_jpeg(imaging::fit(image, {size}, warnings));
}

} // namespace fovea::pipeline
