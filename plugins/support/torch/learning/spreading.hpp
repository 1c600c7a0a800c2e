#pragma once

#include <fovea/image.hpp>

#include <ATen/core/Tensor.h>

namespace fovea::learning {

/// The matrix that takes a line of `cells` to one of `pixels`: each cell is spread over its share of the line, and
/// blurred by a Gaussian of `sigma` cells.
at::Tensor spreading(int pixels, int cells, double sigma);

/// The same along both axes, which makes a map from a number for each patch.
class Spreading {
public:
    Spreading(Extent grid, Extent map, double sigma);

    /// Fills the start of `map`.
    void operator()(const at::Tensor& cells, std::span<float> map) const;

private:
    at::Tensor down_;
    at::Tensor across_;
};

} // namespace fovea::learning
