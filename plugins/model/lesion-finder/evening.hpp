// Images here are (3, height, width), and `lit` is (height, width): 1 within the lit disc, and 0 around it.
#pragma once

#include <fovea/image.hpp>

#include <ATen/core/Tensor.h>

namespace fovea::lesion_finder {

/// Takes out the camera's light and colour: each pixel is measured against those around it, and shown on one ground.
class Evening {
public:
    explicit Evening(Extent extent);

    at::Tensor operator()(const at::Tensor& image, const at::Tensor& lit) const;

private:
    at::Tensor down_;
    at::Tensor across_;
};

/// The indices of the grid's patches that lie clear of the rim; of all, if there are none.
at::Tensor patches_within(const at::Tensor& lit, Extent grid);

} // namespace fovea::lesion_finder
