#include "learner.hpp"
#include "torch/networks/device.hpp"
#include "weights/architectures/vit_declaration.hpp"

#include <fovea/model.hpp>

#include <ATen/ops/cat.h>
#include <fmt/format.h>

namespace fovea::vit {
namespace {

/// Joins each block's attn.q, attn.k and attn.v, if it has them, into timm's attn.qkv.
void join_projections(networks::Parameters& parameters, int depth) {
    for (int b = 0; b < depth; ++b)
        for (const char* kind : {"weight", "bias"}) {
            const auto name = [&](const char* part) { return fmt::format("blocks.{}.attn.{}.{}", b, part, kind); };
            const auto take = [&](const char* part) { return parameters.extract(name(part)).mapped(); };
            if (parameters.contains(name("q"))) parameters[name("qkv")] = at::cat({take("q"), take("k"), take("v")});
        }
}

class Vit : public learning::Classifier, public Declaration {
public:
    Vit(const Options& options, Host host)
        : Classifier(options.weights.empty() ? make(options, host) : read(options, host)) {}

private:
    static Parts parts(const Options& options, ModelInfo info, const Architecture& architecture,
                       networks::Parameters tensors, c10::Device device) {
        const TrainingInfo training{.trained = !tensors.empty(), .learning_rate = 1e-5};
        auto learner = std::make_unique<Learner>(architecture, std::move(tensors), info.size, device,
                                                 options.first_trainable(architecture.depth));
        return {std::move(info), training, device, std::move(learner), options.arithmetic};
    }

    static Parts make(const Options& options, Host host) {
        if (!options.positions.empty() || options.fc_norm_twice)
            throw InputError("positions and fc_norm_twice say how to read weights, and there are none\nleave them out");
        ModelInfo info = options.new_info("ViT");
        const Architecture architecture(options.width.value_or(768), options.patch.value_or(16),
                                        options.depth.value_or(12), info.size,
                                        {options.heads, options.epsilon, options.pool}, host);
        info.about = architecture.name();
        return parts(options, info, architecture, {}, networks::open_device(options.device, host));
    }

    static Parts read(const Options& options, Host host) {
        const c10::Device device = networks::open_device(options.device, host);
        weights::Checkpoint checkpoint(options, naming(), host);
        const auto [architecture, info] = identify(options, checkpoint, host);
        networks::Parameters tensors = networks::load(checkpoint.inventory, device);
        join_projections(tensors, architecture.depth);
        return parts(options, info, architecture, std::move(tensors), device);
    }
};

} // namespace
} // namespace fovea::vit

FOVEA_MODEL(fovea::vit::Vit, "vit")
