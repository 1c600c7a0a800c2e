#include "weights/architectures/vit_declaration.hpp"

namespace fovea::vit {

void Declaration::declare(Params<Options>& params) {
    params.about("Vision transformer (ViT, RETFound, DINOv2), as torchvision, timm or Hugging Face saves it");
    Options::declare_weights(params);
    Options::declare_training(params);
    params.add("heads", &Options::heads, "Attention heads; by default config.json's, else width / 64").min(1);
    params.add("epsilon", &Options::epsilon, "Of the layer norms; by default config.json's, else the library's").min(0);
    params.add("pool", &Options::pool, "What the head reads; by default the mean of the patches only with fc_norm")
        .choices({"token", "mean"});
    params
        .add("positions", &Options::positions,
             "Whose way to resize the position embeddings; by default by the tensors' names")
        .choices({"timm", "torchvision", "transformers", "dinov2"});
    params.add("fc_norm_twice", &Options::fc_norm_twice,
               "As RETFound's code does since February 2025; by default if the checkpoint's args say so");
    params.add("depth", &Options::depth, "Blocks of a new network; 12 if not given").range(1, 64);
    params.add("width", &Options::width, "Length of a new network's tokens; 768 if not given").range(1, 4096);
    params.add("patch", &Options::patch, "Side of a new network's patches; 16 if not given").range(1, 128);
}

std::pair<Architecture, ModelInfo> Declaration::identify(const Options& options, weights::Checkpoint& checkpoint,
                                                         Host host) {
    options.refuse_with_weights(options.depth || options.width || options.patch, "depth, width and patch");
    const Extent saved = weights::ModelConfig(checkpoint.source.folder).info().size;
    const Architecture architecture(
        checkpoint.inventory, checkpoint.config.raw(), saved,
        {options.heads, options.epsilon, options.pool, options.positions, options.fc_norm_twice}, host);
    const auto patch = static_cast<int>(architecture.patch);
    const Extent size{architecture.trained.height * patch, architecture.trained.width * patch};
    ModelInfo info = checkpoint.info({.outputs = architecture.outputs, .size = size, .about = architecture.name()});
    std::ranges::move(architecture.alternatives(checkpoint.inventory, info.size),
                      std::back_inserter(info.alternatives));
    return {architecture, info};
}

} // namespace fovea::vit
