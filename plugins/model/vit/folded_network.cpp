#include "folded_network.hpp"

#include <ATen/ops/_upsample_bicubic2d_aa.h>
#include <ATen/ops/cat.h>
#include <ATen/ops/layer_norm.h>
#include <ATen/ops/upsample_bicubic2d.h>

namespace fovea::vit {
namespace {

using networks::Linear;
using networks::Parameters;
using networks::Precision;

/// The layer called `name`, with the layer scale `gamma` folded in if there is one.
Linear fold(const Parameters& parameters, const std::string& name, std::int64_t rows, Precision precision,
            const std::string& gamma = {}) {
    const at::Tensor& weight = parameters.at(name + ".weight");
    const at::Tensor bias = parameters.contains(name + ".bias") ? parameters.at(name + ".bias") : at::Tensor();
    if (!parameters.contains(gamma)) return {weight.flatten(1), bias, rows, precision};
    return {weight.mul(parameters.at(gamma).unsqueeze(1)), bias.mul(parameters.at(gamma)), rows, precision};
}

at::Tensor resample(const at::Tensor& planes, Extent grid, Resampling resampling) {
    const std::array<std::int64_t, 2> size{grid.height, grid.width};
    if (resampling == Resampling::timm) return at::_upsample_bicubic2d_aa(planes, size, false);
    if (resampling != Resampling::dinov2)
        return at::upsample_bicubic2d(planes, size, resampling == Resampling::torchvision);
    // Meta's code asks for a tenth of a patch more than it gets, which shifts every sample.
    const auto scale = [&](int axis) {
        return (static_cast<double>(size[axis]) + 0.1) / static_cast<double>(planes.size(2 + axis));
    };
    return at::upsample_bicubic2d(planes, size, false, scale(0), scale(1));
}

} // namespace

at::Tensor positions_for(const Architecture& architecture, const at::Tensor& stored, Extent grid) {
    const Extent trained = architecture.trained.area() > 0 ? architecture.trained : grid;
    if (grid == trained) return stored;
    const std::int64_t first = architecture.positions - trained.area();
    const at::Tensor planes = stored.slice(1, first).view({1, trained.height, trained.width, -1}).permute({0, 3, 1, 2});
    const at::Tensor resized = resample(planes, grid, architecture.resampling);
    return at::cat({stored.slice(1, 0, first), resized.flatten(2).transpose(1, 2)}, 1).contiguous();
}

FoldedNetwork::FoldedNetwork(const Architecture& architecture, const Parameters& parameters, Extent input,
                             Precision precision)
    : architecture_(architecture), grid_(architecture.grid(input)),
      patches_(parameters.at("patch_embed.proj.weight").permute({0, 2, 3, 1}).flatten(1),
               parameters.at("patch_embed.proj.bias"), grid_.area()),
      class_token_(parameters.at("cls_token")), layers_(architecture.layers(input)) {
    const at::Tensor positions = positions_for(architecture, parameters.at("pos_embed"), grid_);
    const std::int64_t first = positions.size(1) - grid_.area();
    if (first > 0) class_token_ = class_token_.add(positions.narrow(1, 0, 1));
    positions_ = positions.slice(1, first);

    const auto norm = [&](const std::string& name) {
        return Norm{parameters.at(name + ".weight"), parameters.at(name + ".bias"), architecture.epsilon};
    };
    const std::int64_t rows = grid_.area() + 1;
    for (int b = 0; b < architecture.depth; ++b) {
        const std::string name = "blocks." + std::to_string(b);
        const auto linear = [&](const char* layer, const char* gamma = "") {
            return fold(parameters, name + layer, rows, precision, name + gamma);
        };
        blocks_.push_back({name, norm(name + ".norm1"), linear(".attn.qkv"), linear(".attn.proj", ".ls1.gamma"),
                           norm(name + ".norm2"), linear(".mlp.fc1"), linear(".mlp.fc2", ".ls2.gamma")});
    }
    norm_ = norm(architecture_.pools_first ? "fc_norm" : "norm");
    if (architecture.outputs > 0) head_ = fold(parameters, "head", 1, Precision::float32);
}

at::Tensor FoldedNetwork::Norm::operator()(const at::Tensor& x) const {
    return at::layer_norm(x, weight.sizes(), weight, bias, epsilon);
}

at::Tensor FoldedNetwork::Block::operator()(const at::Tensor& x, const at::Tensor& normed, int heads) const {
    const std::vector<at::Tensor> split = qkv(normed).view({x.size(0), normed.size(1), 3, heads, -1}).unbind(2);
    const at::Tensor y = projection.add(networks::attention(split[0].narrow(1, 0, x.size(1)), split[1], split[2]), x);
    return fc2.add(fc1.gelu(norm2(y)), y);
}

at::Tensor FoldedNetwork::embed(const at::Tensor& images) const {
    const std::int64_t count = images.size(0);
    const std::int64_t patch = architecture_.patch;
    const at::Tensor patches = images.permute({0, 2, 3, 1})
                                   .reshape({count, grid_.height, patch, grid_.width, 3 * patch})
                                   .transpose(2, 3)
                                   .reshape({count, -1, 3 * patch * patch});
    return at::cat({class_token_.expand({count, 1, -1}), patches_.add(patches, positions_)}, 1);
}

at::Tensor FoldedNetwork::pool(const at::Tensor& tokens) const {
    if (architecture_.pool == Pool::token) return tokens.select(1, 0);
    const at::Tensor mean = tokens.slice(1, 1).mean(1);
    return architecture_.pool == Pool::mean ? mean : at::cat({tokens.select(1, 0), mean}, 1);
}

at::Tensor FoldedNetwork::run(at::Tensor x, const networks::Probe& probe) const {
    x = embed(x);
    for (const Block& block : blocks_) {
        at::Tensor normed = block.norm1(x);
        if (&block == &blocks_.back()) {
            if (probe && probe(block.name + ".norm1", normed)) return {};
            // Nobody reads what the last block would make of the patches.
            if (!probe && architecture_.pool == Pool::token) x = x.narrow(1, 0, 1);
        }
        x = block(x, normed, architecture_.heads);
        if (probe && probe(block.name, x)) return {};
    }
    if (architecture_.pools_first) {
        x = norm_(pool(x));
        return head_.value()(architecture_.fc_norm_twice ? norm_(x) : x);
    }
    x = norm_(x);
    if (probe && probe("norm", x)) return {};
    return head_.value()(pool(x));
}

} // namespace fovea::vit
