// Rounding to 8 bits. Each input brings its own scale, so nothing is calibrated, and no glare or dark rim is clipped.
#pragma once

#include <ATen/core/Tensor.h>

namespace fovea::networks {

/// Stands for levels * step + offset.
struct Rounded {
    at::Tensor levels;
    at::Tensor step;
    at::Tensor offset = {}; ///< undefined for 0
};

/// Signed levels, with a step for each output. `weight` is (outputs, inputs), or (outputs, inputs, height, width).
Rounded rounded_weights(const at::Tensor& weight);

/// Unsigned levels with one step, for a dense tensor with no value below 0.
Rounded rounded_whole(const at::Tensor& x);

/// Unsigned levels with a step and an offset for each row, for a contiguous matrix.
Rounded rounded_rows(const at::Tensor& x);

/// Turns the product of the levels of `rows` and of some weights into that of their values, in place, and adds `bias`
/// and any `shortcut`. `steps` and `sums` are those of each column's weights.
void restore(const at::Tensor& product, const Rounded& rows, const at::Tensor& steps, const at::Tensor& sums,
             const at::Tensor& bias, const at::Tensor& shortcut);

} // namespace fovea::networks
