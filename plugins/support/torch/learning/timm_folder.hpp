// What `resnet` and `vit` share as learners: their options, and the folder that they write for timm and for Fovea.
#pragma once

#include "torch/learning/classifier.hpp"
#include "torch/networks/checkpoint.hpp"

namespace fovea::learning {

struct ClassifierOptions : networks::StateDictOptions {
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

/// The same tensors, without their gradients.
networks::Parameters detached(const networks::Parameters& tensors);

/// Writes the tensors, and returns the keys of config.json by which timm builds `architecture` with these arguments.
Value save_for_timm(const WriteFile& write, const networks::Parameters& tensors, const ModelInfo& info,
                    const std::string& architecture, const Value& arguments);

} // namespace fovea::learning
