#include "learner.hpp"

#include <fovea/model.hpp>

namespace fovea::resnet {
namespace {

class ResNet : public learning::Classifier {
public:
    struct Options : learning::ClassifierOptions {
        std::optional<int> depth;
        std::optional<int> width;
        std::optional<int> stem;
    };

    static void declare(Params<Options>& params) {
        params.about("ResNet, Wide ResNet or ResNeXt, as torchvision, timm or Hugging Face saves it");
        Options::declare_weights(params);
        Options::declare_training(params);
        params.add("depth", &Options::depth, "Of a new network: 10, 18 (if not given), 34, 50, 101 or 152");
        params.add("width", &Options::width, "Channels of a new network's first stage; 64 if not given").range(1, 512);
        params.add("stem", &Options::stem, "Channels of its first convolution; 64 if not given, as timm requires")
            .range(1, 512);
    }

    static bool accepts(Host host, const std::string& weights) {
        return networks::holds_tensors(host, weights, naming());
    }

    ResNet(const Options& options, Host host)
        : Classifier(options.weights.empty() ? make(options, host) : read(options, host)) {}

private:
    static Parts parts(const Options& options, ModelInfo info, const Architecture& architecture,
                       networks::Parameters tensors, c10::Device device) {
        const TrainingInfo training{.trained = !tensors.empty(), .learning_rate = 1e-3};
        auto learner = std::make_unique<Learner>(architecture, std::move(tensors), info.size, device,
                                                 options.first_trainable(architecture.blocks().size()));
        return {std::move(info), training, device, std::move(learner), options.arithmetic};
    }

    static Parts make(const Options& options, Host host) {
        const Architecture architecture(options.depth.value_or(18), options.width.value_or(64),
                                        options.stem.value_or(64));
        return parts(options, options.new_info(architecture.name()), architecture, {},
                     networks::open_device(options.device, host));
    }

    static Parts read(const Options& options, Host host) {
        options.refuse_with_weights(options.depth || options.width || options.stem, "depth, width and stem");
        networks::Checkpoint checkpoint(options, naming(), host);
        const Architecture architecture(checkpoint.inventory, checkpoint.config.raw());
        const ModelInfo info = checkpoint.info({.outputs = architecture.outputs, .about = architecture.name()});
        return parts(options, info, architecture, checkpoint.inventory.load(checkpoint.device), checkpoint.device);
    }
};

} // namespace
} // namespace fovea::resnet

FOVEA_MODEL(fovea::resnet::ResNet, "resnet")
