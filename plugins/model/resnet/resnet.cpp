#include "folded_network.hpp"
#include "networks/checkpoint.hpp"

#include <fovea/model.hpp>

namespace fovea::resnet {
namespace {

class ResNet : public networks::NetworkModel {
public:
    using Options = networks::StateDictOptions;

    static void declare(Params<Options>& params) {
        params.about("ResNet, Wide ResNet or ResNeXt, as torchvision, timm or Hugging Face saves it");
        Options::declare_weights(params);
    }

    static bool accepts(Host host, const std::string& weights) {
        return networks::holds_tensors(host, weights, renaming(), {"^conv1.", "^layer1.0."});
    }

    ResNet(const Options& options, Host host) : NetworkModel(load(options, host)) {}

private:
    static Parts load(const Options& options, Host host) {
        networks::Checkpoint checkpoint(options, renaming(), host);
        const Architecture architecture(checkpoint.inventory, checkpoint.config.raw());
        Parts parts = checkpoint.read({.outputs = architecture.outputs, .about = architecture.name()});
        parts.network = std::make_unique<FoldedNetwork>(architecture, parts.parameters, parts.info.size);
        return parts;
    }
};

} // namespace
} // namespace fovea::resnet

FOVEA_MODEL(fovea::resnet::ResNet, "resnet")
