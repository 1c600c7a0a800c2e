#pragma once

#include "torch/networks/precision.hpp"

#include <ATen/core/Tensor.h>

// NOLINTBEGIN(readability-identifier-naming): the names are oneDNN's
namespace dnnl {
struct memory;
struct post_ops;
} // namespace dnnl
// NOLINTEND(readability-identifier-naming)

namespace fovea::networks {

/// A linear layer in oneDNN, with its weights packed once.
class Product {
public:
    /// `bias` may be undefined. The weights are packed for inputs of about `rows` rows.
    Product(const at::Tensor& weight, const at::Tensor& bias, std::int64_t rows, Precision precision);

    /// Adds `shortcut` if it is defined, which in int8 has the result's shape. The exact GELU follows if asked for.
    at::Tensor operator()(const at::Tensor& x, const at::Tensor& shortcut, bool gelu) const;

private:
    void multiply(const at::Tensor& in, const at::Tensor& out, const dnnl::post_ops& after) const;

    Precision precision_;
    std::shared_ptr<const dnnl::memory> weights_;
    at::Tensor bias_;
    at::Tensor steps_; ///< in int8, of each output's weights
    at::Tensor sums_;  ///< and their sum
};

/// softmax(queries * keys' / sqrt(width)) * values, each (images, tokens, heads, width), with the heads joined.
at::Tensor attention_in_onednn(const at::Tensor& queries, const at::Tensor& keys, const at::Tensor& values);

} // namespace fovea::networks
