// From a plugin's options to a network's tensors.
#pragma once

#include "weights/architectures/inventory.hpp"
#include "weights/model_config.hpp"
#include "weights/source.hpp"

namespace fovea::weights {

struct StateDictOptions : ModelOptions {
    std::filesystem::path weights;
    std::string state_dict;
    std::string device = "auto";

    template <class Options> static void declare_weights(Params<Options>& params) {
        params.add("weights", &StateDictOptions::weights,
                   "A state dict, its folder, or hf://owner/name[@revision]; without it, a new network to train");
        declare_reading(params);
    }

    /// All but `weights`.
    template <class Options> static void declare_reading(Params<Options>& params) {
        params.files(patterns_of(state_dict_extensions()));
        params.add("state_dict", &StateDictOptions::state_dict,
                   "Which of several models in a checkpoint, by its key or prefix, such as \"state_dict_ema\"");
        params.add("device", &StateDictOptions::device,
                   "Where it runs: auto (a GPU if there is one), cpu, cuda or cuda:N");
    }
};

struct ClassifierOptions : StateDictOptions {
    std::optional<int> trainable_blocks;

    template <class Options> static void declare_training(Params<Options>& params) {
        params
            .add("trainable_blocks", &ClassifierOptions::trainable_blocks,
                 "In training, freeze all but the head and this many of the last blocks")
            .min(0);
    }

    /// Of a network without weights: 224 pixels and ImageNet's normalisation, unless the options say otherwise.
    ModelInfo new_info(const std::string& about) const;
    /// The first of so many blocks that learns; nothing if none is frozen, nor what comes before them.
    std::optional<std::size_t> first_trainable(std::size_t blocks) const;
    /// Throws an InputError if there are weights, and one of the named keys for a new network is `given` too.
    void refuse_with_weights(bool given, const char* keys) const;
};

/// A state dict and the config beside it, opened but not yet read.
struct Checkpoint {
    Checkpoint(const StateDictOptions& options, const Naming& naming, Host host)
        : source(locate(host, options.weights, state_dict_extensions())),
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

    Source source;
    StateDict file;
    ModelConfig config;
    Inventory inventory;
    std::vector<Value> alternatives;
};

} // namespace fovea::weights
