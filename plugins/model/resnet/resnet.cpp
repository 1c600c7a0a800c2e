#include "folded_network.hpp"
#include "networks/device.hpp"
#include "networks/network_model.hpp"
#include "weights/model_config.hpp"
#include "weights/source.hpp"

#include <fovea/model.hpp>

namespace fovea::resnet {
namespace {

class ResNet : public networks::NetworkModel {
public:
    struct Options : ModelOptions {
        std::filesystem::path weights;
        std::string device = "auto";
    };

    static void declare(Params<Options>& params) {
        params.about("ResNet, Wide ResNet or ResNeXt, as torchvision, timm or Hugging Face saves it");
        params.files(networks::state_dict_patterns());
        params.add("weights", &Options::weights, "A state dict, its folder, or hf://owner/name").required();
        params.add("device", &Options::device, networks::device_help);
    }

    static bool accepts(Host host, const std::string& weights) {
        return networks::holds_tensors(host, weights, renaming(), {"^conv1.", "^layer1.0."});
    }

    ResNet(const Options& options, Host host) : NetworkModel(load(options, host)) {}

private:
    static Parts load(const Options& options, Host host) {
        const c10::Device device = networks::open_device(options.device, host);
        const weights::Source source = weights::locate(host, options.weights, weights::state_dict_extensions());
        const weights::ModelConfig config(source.folder, options);
        const weights::StateDict file(source.file);
        networks::Inventory inventory(file, renaming());
        const Architecture architecture(inventory, config.raw());

        const ModelInfo info =
            config.finish({.outputs = architecture.outputs, .hash = file.hash(), .about = architecture.name()});
        networks::Parameters parameters = inventory.load(device);
        auto network = std::make_unique<FoldedNetwork>(architecture, parameters, info.size);
        return {info, device, std::move(parameters), std::move(network)};
    }
};

} // namespace
} // namespace fovea::resnet

FOVEA_MODEL(fovea::resnet::ResNet, "resnet")
