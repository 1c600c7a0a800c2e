#include "learner.hpp"

#include <fovea/model.hpp>

namespace fovea::vit {
namespace {

class Vit : public learning::Classifier {
public:
    struct Options : learning::ClassifierOptions {
        std::optional<int> heads;
        std::optional<double> epsilon;
        std::string pool;
        std::string positions;
        std::optional<bool> fc_norm_twice;
        std::optional<int> depth;
        std::optional<int> width;
        std::optional<int> patch;
    };

    static void declare(Params<Options>& params) {
        params.about("Vision transformer (ViT, RETFound, DINOv2), as torchvision, timm or Hugging Face saves it");
        Options::declare_weights(params);
        Options::declare_training(params);
        params.add("heads", &Options::heads, "Attention heads; by default config.json's, else width / 64").min(1);
        params.add("epsilon", &Options::epsilon, "Of the layer norms; by default config.json's, else the library's")
            .min(0);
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

    static bool accepts(Host host, const std::string& weights) {
        return networks::holds_tensors(host, weights, naming());
    }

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
        options.refuse_with_weights(options.depth || options.width || options.patch, "depth, width and patch");
        networks::Checkpoint checkpoint(options, naming(), host);
        const Extent saved = weights::ModelConfig(checkpoint.source.folder).info().size;
        const Architecture architecture(
            checkpoint.inventory, checkpoint.config.raw(), saved,
            {options.heads, options.epsilon, options.pool, options.positions, options.fc_norm_twice}, host);
        const auto patch = static_cast<int>(architecture.patch);
        const Extent size{architecture.trained.height * patch, architecture.trained.width * patch};
        ModelInfo info = checkpoint.info({.outputs = architecture.outputs, .size = size, .about = architecture.name()});
        std::ranges::move(architecture.alternatives(checkpoint.inventory, info.size),
                          std::back_inserter(info.alternatives));
        networks::Parameters tensors = checkpoint.inventory.load(checkpoint.device);
        join_projections(tensors, architecture.depth);
        return parts(options, info, architecture, std::move(tensors), checkpoint.device);
    }
};

} // namespace
} // namespace fovea::vit

FOVEA_MODEL(fovea::vit::Vit, "vit")
