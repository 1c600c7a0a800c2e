#include "network.hpp"

#include <fovea/random.hpp>

#include <ATen/ops/batch_norm.h>
#include <ATen/ops/conv2d.h>
#include <ATen/ops/conv_transpose2d.h>
#include <ATen/ops/empty.h>
#include <ATen/ops/leaky_relu.h>
#include <ATen/ops/linear.h>
#include <fmt/format.h>

namespace fovea::ganomaly {
namespace {

constexpr auto channels_last = at::MemoryFormat::ChannelsLast;

std::string convolution(const std::string& part, int level) {
    return fmt::format("{}.conv{}.weight", part, level);
}

std::string norm(const std::string& part, int level) {
    return fmt::format("{}.bn{}", part, level);
}

/// A tensor with its channels last as a matrix, without a copy. A kernel that covers its whole input is then a
/// matrix product, which is much faster than the convolution.
at::Tensor as_rows(const at::Tensor& x) {
    return x.permute({0, 2, 3, 1}).flatten(1);
}

} // namespace

Architecture::Architecture(Extent size, int width, int latent, bool variational)
    : width(width), latent(latent), variational(variational), core(size) {
    for (; core.height % 2 == 0 && core.width % 2 == 0 && std::min(core.height, core.width) >= 8; ++halvings)
        core = {core.height / 2, core.width / 2};
    // The last kernel is as large as the core, so its weights grow with the core's area.
    constexpr std::size_t largest_core = 25 * 25;
    if (halvings > 0 && core.area() <= largest_core) return;
    throw InputError(
        fmt::format("a size of {0}x{1} can be halved only to {2}x{3}\nit must halve evenly, at least once, to "
                    "between 4x4 and 25x25: set model.size to 64, 96, 128, 224, 256 or the like",
                    size.width, size.height, core.width, core.height));
}

std::map<std::string, weights::Shape> Architecture::shapes() const {
    std::map<std::string, weights::Shape> shapes;
    const std::map<std::string, std::int64_t> parts{{"encoder", variational ? 2 * latent : latent},
                                                    {"decoder", latent},
                                                    {"second_encoder", latent},
                                                    {"discriminator", 1}};
    for (const auto& [part, ends] : parts) {
        shapes[part + ".core.weight"] = {ends, channels(halvings), core.height, core.width};
        for (int level = 1; level <= halvings; ++level) {
            shapes[convolution(part, level)] = {channels(level), channels(level - 1), 4, 4};
            if (level == 1 && part != "decoder") continue;
            for (const char* tensor : {".weight", ".bias", ".running_mean", ".running_var"})
                shapes[norm(part, level) + tensor] = {channels(level)};
        }
    }
    return shapes;
}

networks::Parameters initialise(const Architecture& architecture, std::uint64_t seed, c10::Device device) {
    networks::Parameters tensors;
    for (const auto& [name, shape] : architecture.shapes()) {
        const bool drawn = name.ends_with(".weight");
        const double centre = (drawn && shape.size() == 1) || name.ends_with(".running_var") ? 1 : 0;
        const at::Tensor tensor = at::empty(shape, at::kFloat);
        Random random(seed_for(seed, name));
        for (float& value : std::span(tensor.data_ptr<float>(), tensor.numel()))
            value = static_cast<float>(drawn ? centre + 0.02 * random.normal() : centre);
        tensors.emplace(name, tensor.to(device));
    }
    return tensors;
}

Network::Network(const Architecture& architecture, networks::Parameters tensors)
    : architecture_(architecture), tensors_(std::move(tensors)) {
    for (auto& [name, tensor] : tensors_)
        if (tensor.dim() == 4) tensor = tensor.contiguous(channels_last);
}

networks::Parameters Network::weights(bool of_discriminator) const {
    networks::Parameters weights = tensors_;
    std::erase_if(weights, [&](const auto& entry) {
        return entry.first.starts_with("discriminator.") != of_discriminator ||
               entry.first.find(".running_") != std::string::npos;
    });
    return weights;
}

at::Tensor Network::normalise(const std::string& name, const at::Tensor& x, bool training) const {
    const auto own = [&](const char* tensor) { return tensors_.at(name + tensor); };
    return at::batch_norm(x, own(".weight"), own(".bias"), own(".running_mean"), own(".running_var"), training, 0.1,
                          1e-5, true);
}

at::Tensor Network::descend(const std::string& part, at::Tensor x, bool training) const {
    for (int level = 1; level <= architecture_.halvings; ++level) {
        x = at::conv2d(x, tensors_.at(convolution(part, level)), {}, at::IntArrayRef{2, 2}, at::IntArrayRef{1, 1});
        if (level > 1) x = normalise(norm(part, level), x, training);
        at::leaky_relu_(x, 0.2);
    }
    return x;
}

at::Tensor Network::project(const std::string& part, const at::Tensor& core) const {
    return at::linear(as_rows(core), as_rows(tensors_.at(part + ".core.weight")));
}

Network::Code Network::encode(const at::Tensor& images, bool training) const {
    const at::Tensor code = project("encoder", descend("encoder", images, training));
    if (!architecture_.variational) return {code, {}};
    const std::vector<at::Tensor> halves = code.chunk(2, 1);
    return {halves[0], halves[1]};
}

at::Tensor Network::decode(const at::Tensor& latents, bool training) const {
    const Extent core = architecture_.core;
    at::Tensor x = latents.mm(as_rows(tensors_.at("decoder.core.weight")));
    x = x.view({latents.size(0), core.height, core.width, -1}).permute({0, 3, 1, 2});
    for (int level = architecture_.halvings; level > 0; --level)
        x = at::conv_transpose2d(normalise(norm("decoder", level), x, training).relu_(),
                                 tensors_.at(convolution("decoder", level)), {}, {2, 2}, {1, 1});
    return x.tanh();
}

at::Tensor Network::encode_again(const at::Tensor& images, bool training) const {
    return project("second_encoder", descend("second_encoder", images, training));
}

Network::Opinion Network::discriminate(const at::Tensor& images) const {
    const at::Tensor features = descend("discriminator", images, true);
    return {features, project("discriminator", features)};
}

} // namespace fovea::ganomaly
