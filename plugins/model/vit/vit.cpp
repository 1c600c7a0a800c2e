#include "folded_network.hpp"
#include "networks/checkpoint.hpp"

#include <fovea/model.hpp>

namespace fovea::vit {
namespace {

class Vit : public networks::NetworkModel {
public:
    struct Options : networks::StateDictOptions {
        std::optional<int> heads;
        std::optional<double> epsilon;
        std::string pool;
    };

    static void declare(Params<Options>& params) {
        params.about("Vision transformer (ViT, RETFound, DINOv2), as torchvision, timm or Hugging Face saves it");
        Options::declare_weights(params);
        params.add("heads", &Options::heads, "Attention heads; by default config.json's, else width / 64").min(1);
        params.add("epsilon", &Options::epsilon, "Of the layer norms; by default config.json's, else 1e-6").min(0);
        params.add("pool", &Options::pool, "What the head reads; by default the mean of the patches only with fc_norm")
            .choices({"token", "mean"});
    }

    static bool accepts(Host host, const std::string& weights) {
        return networks::holds_tensors(host, weights, renaming(), {"^patch_embed.proj.", "^blocks.0."});
    }

    Vit(const Options& options, Host host) : NetworkModel(load(options, host)) {}

private:
    static Parts load(const Options& options, Host host) {
        networks::Checkpoint checkpoint(options, renaming(), host);
        const Extent saved = weights::ModelConfig(checkpoint.source.folder).info().size;
        const Architecture architecture(checkpoint.inventory, checkpoint.config.raw(), saved,
                                        {options.heads, options.epsilon, options.pool}, host);
        const auto patch = static_cast<int>(architecture.patch);
        const Extent size{architecture.trained.height * patch, architecture.trained.width * patch};
        Parts parts = checkpoint.read({.outputs = architecture.outputs, .size = size, .about = architecture.name()});
        join_projections(parts.parameters, architecture.depth);
        parts.network = std::make_unique<FoldedNetwork>(architecture, parts.parameters, parts.info.size);
        return parts;
    }
};

} // namespace
} // namespace fovea::vit

FOVEA_MODEL(fovea::vit::Vit, "vit")
