// Layers for inference. On a CPU they run in oneDNN or in our own kernels, with weights packed once and the steps after
// them fused. On a GPU, and for an input that requires a gradient, they are LibTorch's ordinary operators.
#pragma once

#include "torch/networks/coarse_convolution.hpp"
#include "torch/networks/sparse_convolution.hpp"
#include "torch/networks/winograd.hpp"

namespace fovea::networks {

/// A square convolution on tensors whose channels are last.
class Convolution {
public:
    /// The weights are packed for inputs of the extent `input`; any other is right too, but may be slower. A coarse
    /// one takes what a CoarseConvolution does.
    Convolution(const at::Tensor& weight, at::Tensor bias, ConvolutionGeometry geometry, Extent input,
                Precision precision);

    at::Tensor operator()(const at::Tensor& x) const;
    at::Tensor relu(const at::Tensor& x) const;
    /// relu(convolution(x) + shortcut). It may overwrite `shortcut`, which must not be `x`.
    at::Tensor add_relu(const at::Tensor& x, at::Tensor shortcut) const;

private:
    at::Tensor fused(const at::Tensor& x, const char* activation) const;
    /// Writes into `out` if that is given.
    at::Tensor sparse(const at::Tensor& x, SparseConvolution::Ending ending, at::Tensor out = {}) const;

    at::Tensor weight_;
    at::Tensor bias_;
    at::Tensor packed_;
    /// Each in place of `packed_`, where it is the faster.
    std::optional<Winograd> winograd_;
    std::optional<SparseConvolution> sparse_;
    std::optional<CoarseConvolution> coarse_;
    std::array<std::int64_t, 2> stride_;
    std::array<std::int64_t, 2> padding_;
    std::int64_t groups_;
};

class Linear {
public:
    /// `bias` may be undefined. The weights are packed for inputs of about `rows` rows.
    Linear(at::Tensor weight, at::Tensor bias, std::int64_t rows, Precision precision = Precision::float32);

    at::Tensor operator()(const at::Tensor& x) const;
    /// The exact GELU, not its approximation by tanh.
    at::Tensor gelu(const at::Tensor& x) const;
    at::Tensor add(const at::Tensor& x, const at::Tensor& shortcut) const;

private:
    at::Tensor weight_;
    at::Tensor bias_;
    std::optional<Product> packed_;
};

/// Each is (images, tokens, heads, width). The result has its heads joined.
at::Tensor attention(const at::Tensor& queries, const at::Tensor& keys, const at::Tensor& values);

/// The maximum of 3 x 3 windows at stride 2.
at::Tensor max_pool(const at::Tensor& x);

} // namespace fovea::networks
