// Winograd's F(4 x 4, 3 x 3), after Lavin and Gray, "Fast algorithms for convolutional neural networks" (2016).
// A tile of 4 x 4 outputs takes 36 products for each pair of channels, where a direct convolution takes 144.
// oneDNN has no such convolution for CPUs.
#pragma once

#include <fovea/image.hpp>

#include <ATen/core/Tensor.h>

namespace fovea::networks {

/// A 3 x 3 convolution of stride 1 and padding 1 with a ReLU after it, on a CPU, with channels last.
class Winograd {
public:
    /// Whether it can take this weight of an ungrouped convolution, and is faster on inputs of this extent.
    static bool suits(const at::Tensor& weight, Extent input);

    Winograd(const at::Tensor& weight, const at::Tensor& bias);

    at::Tensor relu(const at::Tensor& x) const;
    /// Overwrites `shortcut` with relu(convolution(x) + shortcut).
    at::Tensor add_relu(const at::Tensor& x, const at::Tensor& shortcut) const;

private:
    void run(const at::Tensor& x, const at::Tensor& out, bool add) const;

    at::Tensor weight_; ///< transformed: (36, strips of output channels, input channels, a strip's width)
    at::Tensor bias_;
};

} // namespace fovea::networks
