#include "torch/networks/product.hpp"

#include "torch/networks/onednn.hpp"
#include "torch/networks/rounding.hpp"

#include <ATen/ops/empty.h>
#include <ATen/ops/zeros.h>

namespace fovea::networks {
namespace {

using onednn::Layout;
using onednn::Order;
using onednn::view;

Layout matrix(std::int64_t rows, std::int64_t columns, at::ScalarType type, Order order = Order::ab) {
    return {{rows, columns}, onednn::type_of(type), order};
}

/// In int8 it is the bare product of the levels.
dnnl::matmul::primitive_desc describe_product(std::int64_t rows, const Layout& weights, Precision precision,
                                              const dnnl::post_ops& after = {}) {
    const dnnl::memory::dims sizes = weights.get_dims();
    return {onednn::engine(),
            matrix(rows, sizes[0], onednn::input_type(precision)),
            weights,
            precision == Precision::int8 ? Layout() : matrix(1, sizes[1], at::kFloat),
            matrix(rows, sizes[1], at::kFloat),
            onednn::attributes(after)};
}

void apply_gelu(const at::Tensor& x) {
    const dnnl::memory values = view(x);
    onednn::execute(dnnl::eltwise_forward::primitive_desc(onednn::engine(), dnnl::prop_kind::forward_inference,
                                                          dnnl::algorithm::eltwise_gelu_erf, values.get_desc(),
                                                          values.get_desc(), 0, 0, onednn::attributes()),
                    {{DNNL_ARG_SRC, values}, {DNNL_ARG_DST, values}});
}

} // namespace

Product::Product(const at::Tensor& weight, const at::Tensor& bias, std::int64_t rows, Precision precision)
    : precision_(precision), bias_(bias.defined() ? bias.contiguous() : at::zeros({weight.size(0)}, at::kFloat)) {
    at::Tensor stored = precision == Precision::bfloat16 ? weight.to(at::kBFloat16) : weight;
    if (precision == Precision::int8) {
        const Rounded rounded = rounded_weights(weight);
        stored = rounded.levels;
        steps_ = rounded.step;
        sums_ = stored.sum(1).mul(steps_);
    }
    const Layout any = matrix(weight.size(1), weight.size(0), stored.scalar_type(), Order::any);
    weights_ = onednn::packed(stored.t(), describe_product(rows, any, precision).weights_desc());
}

at::Tensor Product::operator()(const at::Tensor& x, const at::Tensor& shortcut, bool gelu) const {
    std::vector<std::int64_t> shape = x.sizes().vec();
    shape.back() = bias_.numel();
    at::Tensor result = at::empty(shape, at::kFloat);
    const at::Tensor out = result.view({-1, shape.back()});
    const at::Tensor in = x.contiguous().view({out.size(0), -1});
    if (precision_ == Precision::int8) {
        const Rounded rows = rounded_rows(in);
        multiply(rows.levels, out, {});
        restore(out, rows, steps_, sums_, bias_, shortcut);
        if (gelu) apply_gelu(out);
        return result;
    }
    dnnl::post_ops after;
    if (shortcut.defined()) {
        result.copy_(shortcut);
        after.append_sum();
    }
    if (gelu) after.append_eltwise(dnnl::algorithm::eltwise_gelu_erf, 0, 0);
    multiply(in.to(onednn::input_type(precision_)), out, after);
    return result;
}

void Product::multiply(const at::Tensor& in, const at::Tensor& out, const dnnl::post_ops& after) const {
    const auto description = describe_product(out.size(0), weights_->get_desc(), precision_, after);
    onednn::Arguments arguments{{DNNL_ARG_SRC, view(in, description.src_desc())},
                                {DNNL_ARG_WEIGHTS, *weights_},
                                {DNNL_ARG_DST, view(out, description.dst_desc())}};
    if (precision_ != Precision::int8) arguments.emplace(DNNL_ARG_BIAS, view(bias_, description.bias_desc()));
    onednn::execute(description, std::move(arguments));
}

// Head by head, so that the scores stay in the cache.
at::Tensor attention_in_onednn(const at::Tensor& queries, const at::Tensor& keys, const at::Tensor& values) {
    using onednn::layout_of;
    const at::Tensor out = at::empty(queries.sizes(), at::kFloat);
    const at::Tensor scores = at::empty({queries.size(1), keys.size(1)}, at::kFloat);
    const auto head = [](const at::Tensor& all, std::int64_t image = 0, std::int64_t number = 0) {
        return all[image].select(1, number);
    };
    dnnl::post_ops scaled;
    scaled.append_eltwise(dnnl::algorithm::eltwise_linear, 1 / std::sqrt(static_cast<float>(keys.size(3))), 0);
    const dnnl::matmul::primitive_desc compare(onednn::engine(), layout_of(head(queries)), layout_of(head(keys).t()),
                                               layout_of(scores), onednn::attributes(scaled));
    const dnnl::softmax_forward::primitive_desc weigh(onednn::engine(), dnnl::prop_kind::forward_inference,
                                                      dnnl::algorithm::softmax_accurate, layout_of(scores),
                                                      layout_of(scores), 1, onednn::attributes());
    const dnnl::matmul::primitive_desc mix(onednn::engine(), layout_of(scores), layout_of(head(values)),
                                           layout_of(head(out)), onednn::attributes());
    const dnnl::memory held = view(scores);
    for (std::int64_t image = 0; image < out.size(0); ++image)
        for (std::int64_t number = 0; number < out.size(2); ++number) {
            const auto of = [&](const at::Tensor& all) { return head(all, image, number); };
            onednn::execute(
                compare,
                {{DNNL_ARG_SRC, view(of(queries))}, {DNNL_ARG_WEIGHTS, view(of(keys).t())}, {DNNL_ARG_DST, held}});
            onednn::execute(weigh, {{DNNL_ARG_SRC, held}, {DNNL_ARG_DST, held}});
            onednn::execute(
                mix, {{DNNL_ARG_SRC, held}, {DNNL_ARG_WEIGHTS, view(of(values))}, {DNNL_ARG_DST, view(of(out))}});
        }
    return out.flatten(2);
}

} // namespace fovea::networks
