#include "torch/networks/coarse_convolution.hpp"

#include "torch/networks/onednn.hpp"
#include "torch/networks/rounding.hpp"

#include <ATen/ops/empty.h>

namespace fovea::networks {
namespace {

/// `weights` is (groups, outputs of each, inputs of each, side, side).
dnnl::convolution_forward::primitive_desc describe_convolution(Extent input, const onednn::Layout& weights,
                                                               ConvolutionGeometry geometry, Precision precision,
                                                               const dnnl::post_ops& after) {
    const auto [stride, padding, groups] = geometry;
    const dnnl::memory::dims sizes = weights.get_dims();
    const auto result = [&](int side) { return (side + 2 * geometry.padding - sizes[3]) / geometry.stride + 1; };
    const auto float32 = dnnl::memory::data_type::f32;
    dnnl::primitive_attr attributes = onednn::attributes(after);
    if (precision == Precision::int8) {
        attributes.set_scales_mask(DNNL_ARG_SRC, 0);
        attributes.set_scales_mask(DNNL_ARG_WEIGHTS, 3);
    }
    return {onednn::engine(),
            dnnl::prop_kind::forward_inference,
            dnnl::algorithm::convolution_direct,
            {{1, groups * sizes[2], input.height, input.width},
             onednn::type_of(onednn::input_type(precision)),
             onednn::Order::nhwc},
            weights,
            {{groups * sizes[1]}, float32, onednn::Order::x},
            {{1, groups * sizes[1], result(input.height), result(input.width)}, float32, onednn::Order::nhwc},
            {stride, stride},
            {padding, padding},
            {padding, padding},
            attributes};
}

} // namespace

CoarseConvolution::CoarseConvolution(const at::Tensor& weight, const at::Tensor& bias, ConvolutionGeometry geometry,
                                     Extent input, Precision precision)
    : geometry_(geometry), precision_(precision), bias_(bias.contiguous()) {
    const Rounded rounded =
        precision == Precision::int8 ? rounded_weights(weight) : Rounded{weight.to(at::kBFloat16).contiguous(), {}};
    steps_ = rounded.step;
    const at::Tensor grouped = rounded.levels.unflatten(0, {geometry.groups, -1});
    const onednn::Layout any(grouped.sizes().vec(), onednn::type_of(grouped.scalar_type()), onednn::Order::any);
    weights_ = onednn::packed(grouped, describe_convolution(input, any, geometry, precision, {}).weights_desc());
}

at::Tensor CoarseConvolution::operator()(const at::Tensor& x, bool relu, const at::Tensor& shortcut) const {
    using onednn::view;
    constexpr auto order = at::MemoryFormat::ChannelsLast;
    dnnl::post_ops after;
    if (shortcut.defined()) after.append_sum();
    if (relu) after.append_eltwise(dnnl::algorithm::eltwise_relu, 0, 0);
    const Extent input{static_cast<int>(x.size(2)), static_cast<int>(x.size(3))};
    const auto description = describe_convolution(input, weights_->get_desc(), geometry_, precision_, after);

    const at::Tensor in = x.contiguous(order);
    const Rounded rounded = precision_ == Precision::int8 ? rounded_whole(in) : Rounded{in.to(at::kBFloat16), {}};
    at::Tensor out = shortcut.defined() ? shortcut.contiguous(order)
                                        : at::empty(description.dst_desc().get_dims(), at::kFloat, order);
    onednn::Arguments arguments{{DNNL_ARG_SRC, view(rounded.levels, description.src_desc())},
                                {DNNL_ARG_WEIGHTS, *weights_},
                                {DNNL_ARG_BIAS, view(bias_)},
                                {DNNL_ARG_DST, view(out, description.dst_desc())}};
    if (precision_ == Precision::int8) {
        arguments.emplace(DNNL_ARG_ATTR_SCALES | DNNL_ARG_SRC, view(rounded.step));
        arguments.emplace(DNNL_ARG_ATTR_SCALES | DNNL_ARG_WEIGHTS, view(steps_));
    }
    onednn::execute(description, std::move(arguments));
    return out;
}

} // namespace fovea::networks
