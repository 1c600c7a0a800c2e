#pragma once

#include "weights/architectures/checkpoint.hpp"
#include "weights/architectures/resnet.hpp"

namespace fovea::resnet {

/// The keys of the model `resnet`, and what they make of a checkpoint, whichever library then computes it.
struct Declaration {
    struct Options : weights::ClassifierOptions {
        std::optional<int> depth;
        std::optional<int> width;
        std::optional<int> stem;
    };

    static void declare(Params<Options>& params);
    static bool accepts(Host host, const std::string& weights) {
        return weights::holds_tensors(host, weights, naming());
    }

    /// Also tells the checkpoint's inventory which tensors to expect.
    static std::pair<Architecture, ModelInfo> identify(const Options& options, weights::Checkpoint& checkpoint);
};

} // namespace fovea::resnet
