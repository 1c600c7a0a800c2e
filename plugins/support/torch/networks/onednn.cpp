#include "torch/networks/onednn.hpp"

#include <ATen/ops/empty.h>

namespace fovea::networks::onednn {

const dnnl::engine& engine() {
    static const dnnl::engine processor(dnnl::engine::kind::cpu, 0);
    return processor;
}

dnnl::primitive_attr attributes(const dnnl::post_ops& after) {
    dnnl::primitive_attr attributes;
    attributes.set_scratchpad_mode(dnnl::scratchpad_mode::user);
    attributes.set_post_ops(after);
    return attributes;
}

void execute(const dnnl::primitive_desc& description, Arguments arguments) {
    const Layout needed = description.scratchpad_desc();
    const at::Tensor scratchpad = at::empty({static_cast<std::int64_t>(needed.get_size())}, at::kByte);
    arguments.emplace(DNNL_ARG_SCRATCHPAD, view(scratchpad, needed));
    dnnl::primitive(description).execute(dnnl::stream(engine()), arguments);
}

dnnl::memory::data_type type_of(at::ScalarType type) {
    using Type = dnnl::memory::data_type;
    switch (type) {
    case at::kBFloat16: return Type::bf16;
    case at::kByte: return Type::u8;
    case at::kChar: return Type::s8;
    default: return Type::f32;
    }
}

Layout layout_of(const at::Tensor& tensor) {
    return {tensor.sizes().vec(), type_of(tensor.scalar_type()), tensor.strides().vec()};
}

dnnl::memory view(const at::Tensor& tensor) {
    return view(tensor, layout_of(tensor));
}

dnnl::memory view(const at::Tensor& tensor, const Layout& layout) {
    return {layout, engine(), const_cast<void*>(tensor.const_data_ptr())};
}

std::shared_ptr<const dnnl::memory> packed(const at::Tensor& weights, const Layout& layout) {
    dnnl::memory from = view(weights);
    auto to = std::make_shared<dnnl::memory>(layout, engine());
    dnnl::reorder(from, *to).execute(dnnl::stream(engine()), from, *to);
    return to;
}

at::ScalarType input_type(Precision precision) {
    if (precision == Precision::float32) return at::kFloat;
    return precision == Precision::int8 ? at::kByte : at::kBFloat16;
}

} // namespace fovea::networks::onednn
