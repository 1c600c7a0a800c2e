#pragma once

#include "torch/networks/product.hpp"

namespace fovea::networks {

struct ConvolutionGeometry {
    std::int64_t stride = 1;
    std::int64_t padding = 0;
    std::int64_t groups = 1;
};

/// A square convolution in bfloat16 or int8, on one image with its channels last and no value below 0.
class CoarseConvolution {
public:
    CoarseConvolution(const at::Tensor& weight, const at::Tensor& bias, ConvolutionGeometry geometry, Extent input,
                      Precision precision);

    /// If `shortcut` is defined, it is added and overwritten.
    at::Tensor operator()(const at::Tensor& x, bool relu, const at::Tensor& shortcut = {}) const;

private:
    ConvolutionGeometry geometry_;
    Precision precision_;
    std::shared_ptr<const dnnl::memory> weights_;
    at::Tensor bias_;
    at::Tensor steps_; ///< in int8, of each output's weights
};

} // namespace fovea::networks
