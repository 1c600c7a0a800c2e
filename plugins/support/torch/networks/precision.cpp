#include "torch/networks/precision.hpp"

#include <oneapi/dnnl/dnnl.hpp>

namespace fovea::networks {
namespace {

/// oneDNN's number for a set of instructions holds the bits of each that it includes.
bool has(dnnl::cpu_isa instructions) {
    const auto wanted = static_cast<unsigned>(instructions);
    return (static_cast<unsigned>(dnnl::get_effective_cpu_isa()) & wanted) == wanted;
}

} // namespace

std::vector<Arithmetic> coarse_arithmetics(std::int64_t weights) {
    // A smaller network spends its time between the products.
    const bool large = weights >= 4'000'000;
    const bool vnni = has(dnnl::cpu_isa::avx512_core_vnni) || has(dnnl::cpu_isa::avx2_vnni);
    std::vector<Arithmetic> all{{"int8", large && vnni}};
    if (has(dnnl::cpu_isa::avx512_core)) all.push_back({"bfloat16", large && has(dnnl::cpu_isa::avx512_core_bf16)});
    return all;
}

Precision precision_named(const std::string& name) {
    if (name != "int8" && name != "bfloat16") throw Error("the model has no arithmetic \"" + name + '"');
    return name == "int8" ? Precision::int8 : Precision::bfloat16;
}

} // namespace fovea::networks
