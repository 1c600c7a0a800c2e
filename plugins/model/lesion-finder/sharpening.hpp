#pragma once

#include <fovea/image.hpp>

#include <ATen/core/Tensor.h>

namespace fovea::lesion_finder {

/// A map made of patches is as coarse as they are. This moves each patch's worth to those of its pixels that stand out.
class Sharpening {
public:
    Sharpening(Extent grid, Extent image);

    /// A factor for each pixel, which is about 1 on average over any patch. `evened` is as Evening gives it.
    at::Tensor factors(const at::Tensor& evened, const at::Tensor& lit) const;

private:
    at::Tensor down_;
    at::Tensor across_;
};

} // namespace fovea::lesion_finder
