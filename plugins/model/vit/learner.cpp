#include "learner.hpp"

#include "folded_network.hpp"
#include "torch/learning/initial.hpp"

#include <fmt/format.h>

namespace fovea::vit {
namespace {

/// Of new weights, as in timm.
constexpr double deviation = 0.02;

void initialise(const learning::Initialiser& draw, const Architecture& architecture) {
    const std::int64_t width = architecture.width;
    const auto norm = [&](const std::string& name) {
        draw.constant(name + ".weight", {width}, 1);
        draw.constant(name + ".bias", {width}, 0);
    };
    draw.constant("cls_token", {1, 1, width}, 0);
    draw.normal("pos_embed", {1, architecture.positions, width}, deviation);
    draw.affine("patch_embed.proj", {width, 3, architecture.patch, architecture.patch}, deviation);
    for (int b = 0; b < architecture.depth; ++b) {
        const std::string block = fmt::format("blocks.{}.", b);
        norm(block + "norm1");
        draw.affine(block + "attn.qkv", {3 * width, width}, deviation);
        draw.affine(block + "attn.proj", {width, width}, deviation);
        norm(block + "norm2");
        draw.affine(block + "mlp.fc1", {4 * width, width}, deviation);
        draw.affine(block + "mlp.fc2", {width, 4 * width}, deviation);
    }
    norm(architecture.pool == Pool::mean ? "fc_norm" : "norm");
}

} // namespace

void Learner::begin(std::optional<int> new_head, std::uint64_t seed) {
    const learning::Initialiser draw(tensors_, seed, device_);
    if (tensors_.empty()) initialise(draw, architecture_);
    // The positions learn at the size that they are used at.
    const Extent grid = architecture_.grid(input_);
    tensors_["pos_embed"] = positions_for(architecture_, tensors_.at("pos_embed"), grid);
    architecture_.positions = tensors_.at("pos_embed").size(1);
    architecture_.trained = grid;
    if (!new_head) return;
    if (architecture_.pool == Pool::both) architecture_.pool = Pool::token; // timm has no such head
    architecture_.fc_norm_twice = false;
    architecture_.outputs = *new_head;
    draw.affine("head", {*new_head, architecture_.width}, deviation / 2);
}

networks::Parameters Learner::weights() const {
    if (!first_trainable_) return tensors_;
    std::vector<std::string> prefixes{"head."};
    for (auto b = static_cast<int>(*first_trainable_); b < architecture_.depth; ++b)
        prefixes.push_back(fmt::format("blocks.{}.", b));
    if (prefixes.size() > 1) prefixes.insert(prefixes.end(), {"norm.", "fc_norm."});
    networks::Parameters weights = tensors_;
    std::erase_if(weights, [&](const auto& entry) {
        return std::ranges::none_of(prefixes,
                                    [&](const std::string& prefix) { return entry.first.starts_with(prefix); });
    });
    return weights;
}

at::Tensor Learner::run(const at::Tensor& images, std::uint64_t /*seed*/) const {
    return FoldedNetwork(architecture_, tensors_, input_, networks::Precision::float32).run(images, {});
}

std::shared_ptr<const networks::Network> Learner::network(networks::Precision precision) const {
    return std::make_shared<FoldedNetwork>(architecture_, learning::detached(tensors_), input_, precision);
}

Value Learner::save(const WriteFile& write, const ModelInfo& info) const {
    // timm rounds the hidden width down, so a ratio that is no whole number needs a margin.
    const std::int64_t hidden = tensors_.at("blocks.0.mlp.fc1.bias").numel();
    const double ratio = (hidden + (hidden % architecture_.width == 0 ? 0 : 0.5)) / architecture_.width;
    const Value arguments =
        Value::table({{"img_size", Value::list({input_.height, input_.width})},
                      {"patch_size", architecture_.patch},
                      {"embed_dim", architecture_.width},
                      {"depth", architecture_.depth},
                      {"num_heads", architecture_.heads},
                      {"mlp_ratio", ratio},
                      {"qkv_bias", tensors_.contains("blocks.0.attn.qkv.bias")},
                      {"init_values", tensors_.contains("blocks.0.ls1.gamma") ? Value(1.0) : Value()},
                      {"no_embed_class", std::cmp_equal(architecture_.positions, architecture_.trained.area())},
                      {"global_pool", architecture_.pool == Pool::mean ? "avg" : "token"},
                      {"fc_norm", tensors_.contains("fc_norm.weight")}});
    return learning::save_for_timm(write, tensors_, info, "vit_base_patch16_224", arguments)
        .update(Value::table({{"layer_norm_eps", architecture_.epsilon},
                              {"fc_norm_twice", architecture_.fc_norm_twice ? Value(true) : Value()}}));
}

} // namespace fovea::vit
