#include "interpreter.hpp"
#include "timm_network.hpp"
#include "weights/architectures/checkpoint.hpp"
#include "weights/architectures/vit.hpp"

#include <fovea/model.hpp>

namespace fovea::timm {
namespace {

/// A state dict of any architecture that timm knows by name.
class Timm : public Network {
public:
    struct Options : weights::StateDictOptions {
        std::string architecture;
    };

    static void declare(Params<Options>& params) {
        params.about("Any architecture of timm's, which the Python package runs with your PyTorch and timm");
        params.add("weights", &Options::weights, "A state dict, its folder, or hf://owner/name[@revision]").required();
        Options::declare_reading(params);
        params.add("architecture", &Options::architecture,
                   "timm's name for it, such as efficientnet_b0; by default config.json's");
    }

    /// A folder as timm writes it. ResNets and ViTs are left to their own plugins, which know more of them.
    static bool accepts(Host host, const std::string& weights) {
        if (!has_interpreter() || !weights::offers(host, weights, weights::state_dict_extensions())) return false;
        const Value config = weights::read_config(weights::config_folder(host, weights));
        return config["architecture"].is_text() && config.has("pretrained_cfg") &&
               !weights::holds_tensors(host, weights, vit::naming());
    }

    Timm(const Options& options, Host host) : Timm(options, host, Whole(options, host)) {}

    ModelInfo info() const { return info_; }

    // NOLINTNEXTLINE(bugprone-derived-method-shadowing-base-method): the SDK calls it by name, on this class
    void forward(ConstBatch images, std::span<float> outputs) const {
        weights::require_head(info_);
        Network::forward(images, outputs);
    }

private:
    /// A checkpoint of which every tensor is wanted. timm says whether they fit.
    struct Whole : weights::Checkpoint {
        Whole(const Options& options, Host host) : Checkpoint(options, {}, host) {
            for (const std::string& name : file.names()) inventory.expect(name, file.shape(name));
        }
    };

    static Value plan(const Options& options, const Value& config) {
        const Value name = options.architecture.empty() ? config["architecture"] : Value(options.architecture);
        if (!name.is_text())
            throw InputError("no config.json beside the weights names their architecture\n"
                             "give model.architecture as timm calls it, such as \"efficientnet_b0\"");
        return Value::table(
            {{"family", "named"}, {"name", name}, {"config", name == config["architecture"] ? config : Value()}});
    }

    Timm(const Options& options, Host host, const weights::Checkpoint& checkpoint)
        : Network(host, checkpoint.inventory, checkpoint.config.finish({}), options.device,
                  plan(options, checkpoint.config.raw())),
          info_(checkpoint.info({.outputs = opened()["info"]["outputs"].as<int>(),
                                 .about = plan(options, checkpoint.config.raw())["name"].text()})) {}

    ModelInfo info_;
};

} // namespace
} // namespace fovea::timm

FOVEA_MODEL(fovea::timm::Timm, "timm")
