#include "learner.hpp"
#include "torch/networks/device.hpp"
#include "weights/architectures/resnet_declaration.hpp"

#include <fovea/model.hpp>

namespace fovea::resnet {
namespace {

class ResNet : public learning::Classifier, public Declaration {
public:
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
        const c10::Device device = networks::open_device(options.device, host);
        weights::Checkpoint checkpoint(options, naming(), host);
        const auto [architecture, info] = identify(options, checkpoint);
        return parts(options, info, architecture, networks::load(checkpoint.inventory, device), device);
    }
};

} // namespace
} // namespace fovea::resnet

FOVEA_MODEL(fovea::resnet::ResNet, "resnet")
