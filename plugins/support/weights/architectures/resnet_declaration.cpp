#include "weights/architectures/resnet_declaration.hpp"

namespace fovea::resnet {

void Declaration::declare(Params<Options>& params) {
    params.about("ResNet, Wide ResNet or ResNeXt, as torchvision, timm or Hugging Face saves it");
    Options::declare_weights(params);
    Options::declare_training(params);
    params.add("depth", &Options::depth, "Of a new network: 10, 18 (if not given), 34, 50, 101 or 152");
    params.add("width", &Options::width, "Channels of a new network's first stage; 64 if not given").range(1, 512);
    params.add("stem", &Options::stem, "Channels of its first convolution; 64 if not given, as timm requires")
        .range(1, 512);
}

std::pair<Architecture, ModelInfo> Declaration::identify(const Options& options, weights::Checkpoint& checkpoint) {
    options.refuse_with_weights(options.depth || options.width || options.stem, "depth, width and stem");
    const Architecture architecture(checkpoint.inventory, checkpoint.config.raw());
    const ModelInfo info = checkpoint.info({.outputs = architecture.outputs, .about = architecture.name()});
    return {architecture, info};
}

} // namespace fovea::resnet
