#include "torch/networks/layers.hpp"

#include "torch/networks/pixel_loops.hpp"

#include <ATen/Context.h>
#include <ATen/Parallel.h>
#include <ATen/core/dispatch/Dispatcher.h>
#include <ATen/ops/conv2d.h>
#include <ATen/ops/empty.h>
#include <ATen/ops/gelu.h>
#include <ATen/ops/linear.h>
#include <ATen/ops/max_pool2d.h>
#include <ATen/ops/scaled_dot_product_attention.h>

namespace fovea::networks {
namespace {

using Ending = SparseConvolution::Ending;

constexpr std::array<std::int64_t, 2> undilated{1, 1};

/// LibTorch offers oneDNN's fused operators by name only, with no header.
at::Tensor call(const char* name, const char* overload, std::vector<c10::IValue> arguments) {
    c10::Dispatcher::singleton().findSchemaOrThrow(name, overload).callBoxed(arguments);
    return std::move(arguments.front()).toTensor();
}

c10::IValue no_scalars() {
    return c10::List<std::optional<at::Scalar>>();
}

/// Weights that are being trained stay as they are.
bool can_pack(const at::Tensor& weight) {
    return weight.is_cpu() && !weight.requires_grad() && at::hasMKLDNN();
}

bool can_fuse(const at::Tensor& packed, const at::Tensor& x) {
    return packed.defined() && !x.requires_grad();
}

} // namespace

Convolution::Convolution(const at::Tensor& weight, at::Tensor bias, ConvolutionGeometry geometry, Extent input,
                         Precision precision)
    : weight_(weight.contiguous(channels_last)), bias_(std::move(bias)), stride_{geometry.stride, geometry.stride},
      padding_{geometry.padding, geometry.padding}, groups_(geometry.groups) {
    if (!can_pack(weight_)) return;
    if (precision != Precision::float32) {
        coarse_.emplace(weight, bias_, geometry, input, precision);
        weight_.reset();
        return;
    }
    if (geometry.stride == 1 && geometry.padding == 1 && groups_ == 1 && Winograd::suits(weight_, input)) {
        winograd_.emplace(weight_, bias_);
        return;
    }
    // The narrow layers are the early ones, whose inputs have too few zeros.
    constexpr int least_sparse_inputs = 128;
    const SparseConvolution::Shape dense{static_cast<int>(weight_.size(1)), static_cast<int>(weight_.size(0)),
                                         static_cast<int>(weight_.size(2)), static_cast<int>(geometry.stride),
                                         static_cast<int>(geometry.padding)};
    if (groups_ == 1 && dense.inputs >= least_sparse_inputs && SparseConvolution::suits(dense)) {
        sparse_.emplace(dense, weight_.const_data_ptr<float>(), bias_.contiguous().const_data_ptr<float>());
        return;
    }
    const std::vector<std::int64_t> shape{1, weight_.size(1) * groups_, input.height, input.width};
    packed_ = call("mkldnn::_reorder_convolution_weight", "", {weight_, padding_, stride_, undilated, groups_, shape});
}

at::Tensor Convolution::fused(const at::Tensor& x, const char* activation) const {
    return call("mkldnn::_convolution_pointwise", "",
                {x, packed_, bias_, padding_, stride_, undilated, groups_, activation, no_scalars(), {}});
}

at::Tensor Convolution::sparse(const at::Tensor& x, Ending ending, at::Tensor out) const {
    const at::Tensor in = x.contiguous(channels_last);
    const Extent extent{static_cast<int>(in.size(2)), static_cast<int>(in.size(3))};
    const Extent result = sparse_->output_extent(extent);
    out = out.defined()
              ? out.contiguous(channels_last)
              : at::empty({in.size(0), bias_.numel(), result.height, result.width}, at::kFloat, channels_last);
    at::parallel_for(0, sparse_->strips(), 1, [&](std::int64_t first, std::int64_t last) {
        sparse_->run(in.const_data_ptr<float>(), static_cast<int>(in.size(0)), extent, ending, out.data_ptr<float>(),
                     static_cast<int>(first), static_cast<int>(last));
    });
    return out;
}

at::Tensor Convolution::operator()(const at::Tensor& x) const {
    if (coarse_) return (*coarse_)(x, false);
    if (sparse_ && !x.requires_grad()) return sparse(x, Ending::none);
    return can_fuse(packed_, x) ? fused(x, "none")
                                : at::conv2d(x, weight_, bias_, stride_, padding_, undilated, groups_);
}

at::Tensor Convolution::relu(const at::Tensor& x) const {
    if (coarse_) return (*coarse_)(x, true);
    if (winograd_ && !x.requires_grad()) return winograd_->relu(x);
    if (sparse_ && !x.requires_grad()) return sparse(x, Ending::relu);
    return can_fuse(packed_, x) ? fused(x, "relu") : (*this)(x).relu_();
}

at::Tensor Convolution::add_relu(const at::Tensor& x, at::Tensor shortcut) const {
    if (coarse_) return (*coarse_)(x, true, shortcut);
    const bool recorded = x.requires_grad() || shortcut.requires_grad();
    if (winograd_ && !recorded) return winograd_->add_relu(x, shortcut);
    if (sparse_ && !recorded) return sparse(x, Ending::add_relu, std::move(shortcut));
    if (!packed_.defined() || recorded) return (*this)(x).add_(shortcut).relu_();
    return call("mkldnn::_convolution_pointwise_", "binary",
                {std::move(shortcut),
                 x,
                 packed_,
                 bias_,
                 padding_,
                 stride_,
                 undilated,
                 groups_,
                 "add",
                 {},
                 "relu",
                 no_scalars(),
                 {}});
}

Linear::Linear(at::Tensor weight, at::Tensor bias, std::int64_t rows, Precision precision)
    : weight_(std::move(weight)), bias_(std::move(bias)) {
    if (can_pack(weight_)) packed_.emplace(weight_, bias_, rows, precision);
    if (precision != Precision::float32) weight_.reset();
}

at::Tensor Linear::operator()(const at::Tensor& x) const {
    return packed_ && !x.requires_grad() ? (*packed_)(x, {}, false) : at::linear(x, weight_, bias_);
}

at::Tensor Linear::gelu(const at::Tensor& x) const {
    return packed_ && !x.requires_grad() ? (*packed_)(x, {}, true) : at::gelu((*this)(x));
}

at::Tensor Linear::add(const at::Tensor& x, const at::Tensor& shortcut) const {
    if (packed_ && !x.requires_grad() && !shortcut.requires_grad()) return (*packed_)(x, shortcut, false);
    // While it trains in bfloat16, the sum keeps the shortcut's float32.
    return (*this)(x).to(shortcut.scalar_type()).add_(shortcut);
}

at::Tensor attention(const at::Tensor& queries, const at::Tensor& keys, const at::Tensor& values) {
    if (queries.is_cpu() && !queries.requires_grad()) return attention_in_onednn(queries, keys, values);
    const auto by_head = [](const at::Tensor& x) { return x.transpose(1, 2); };
    return by_head(at::scaled_dot_product_attention(by_head(queries), by_head(keys), by_head(values))).flatten(2);
}

at::Tensor max_pool(const at::Tensor& x) {
    if (!x.is_cpu() || x.requires_grad() || !x.is_contiguous(channels_last)) return at::max_pool2d(x, 3, 2, 1);
    const Extent in{static_cast<int>(x.size(2)), static_cast<int>(x.size(3))};
    const Extent out = halved(in);
    at::Tensor pooled = at::empty({x.size(0), x.size(1), out.height, out.width}, x.options(), channels_last);
    for (std::int64_t i = 0; i < x.size(0); ++i)
        max_pool(x[i].const_data_ptr<float>(), in, x.size(1), pooled[i].data_ptr<float>());
    return pooled;
}

} // namespace fovea::networks
