// oneDNN on LibTorch's tensors. It remembers each primitive that it has made, so they are described anew for each call.
#pragma once

#include "torch/networks/precision.hpp"

#include <ATen/core/Tensor.h>
#include <oneapi/dnnl/dnnl.hpp>

namespace fovea::networks::onednn {

using Arguments = std::unordered_map<int, dnnl::memory>;
using Layout = dnnl::memory::desc;
using Order = dnnl::memory::format_tag;

const dnnl::engine& engine();

/// For a primitive that many threads may run at once.
dnnl::primitive_attr attributes(const dnnl::post_ops& after = {});
void execute(const dnnl::primitive_desc& description, Arguments arguments);

dnnl::memory::data_type type_of(at::ScalarType type);
Layout layout_of(const at::Tensor& tensor);
/// Borrows the tensor's values.
dnnl::memory view(const at::Tensor& tensor);
dnnl::memory view(const at::Tensor& tensor, const Layout& layout);
/// A copy in the layout that a primitive has asked for.
std::shared_ptr<const dnnl::memory> packed(const at::Tensor& weights, const Layout& layout);

/// What a layer's inputs are rounded to.
at::ScalarType input_type(Precision precision);

} // namespace fovea::networks::onednn
