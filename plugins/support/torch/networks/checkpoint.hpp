// From a plugin's options to a network's parameters.
#pragma once

#include "torch/networks/device.hpp"
#include "torch/networks/parameters.hpp"
#include "weights/model_config.hpp"
#include "weights/source.hpp"

namespace fovea::networks {

struct StateDictOptions : ModelOptions {
    std::filesystem::path weights;
    std::string state_dict;
    std::string device = "auto";

    template <class Options> static void declare_weights(Params<Options>& params) {
        params.files(patterns_of(weights::state_dict_extensions()));
        params.add("weights", &StateDictOptions::weights,
                   "A state dict, its folder, or hf://owner/name[@revision]; without it, a new network to train");
        params.add("state_dict", &StateDictOptions::state_dict,
                   "Which of several models in a checkpoint, by its key or prefix, such as \"state_dict_ema\"");
        params.add("device", &StateDictOptions::device, device_help);
    }
};

/// A state dict and the config beside it, opened but not yet read.
struct Checkpoint {
    Checkpoint(const StateDictOptions& options, const Naming& naming, Host host)
        : device(open_device(options.device, host)),
          source(weights::locate(host, options.weights, weights::state_dict_extensions())),
          file(source.file, naming.wanted(options.state_dict)), config(source.folder, options, file.arguments()),
          inventory(file, naming.renaming), alternatives(other_networks(host, file, options.state_dict)) {}
    Checkpoint(const Checkpoint&) = delete;
    Checkpoint& operator=(const Checkpoint&) = delete;

    /// `found` is what the tensors show; see `ModelConfig::finish`.
    ModelInfo info(ModelInfo found) const {
        found.hash = file.hash();
        found.alternatives = alternatives;
        return config.finish(found);
    }

    c10::Device device;
    weights::Source source;
    weights::StateDict file;
    weights::ModelConfig config;
    Inventory inventory;
    std::vector<Value> alternatives;
};

} // namespace fovea::networks
