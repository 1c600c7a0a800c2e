#include "weights/architectures/checkpoint.hpp"

#include <fmt/format.h>

#include <utility>

namespace fovea::weights {

ModelInfo ClassifierOptions::new_info(const std::string& about) const {
    if (!state_dict.empty())
        throw InputError("model.state_dict chooses among weights, and there are none\nleave it out");
    ModelOptions options = *this;
    if (options.mean.empty()) options.mean = {0.485, 0.456, 0.406};
    if (options.std.empty()) options.std = {0.229, 0.224, 0.225};
    return ModelConfig(options).finish(
        {.outputs = static_cast<int>(classes.size()), .size = {224, 224}, .about = about});
}

std::optional<std::size_t> ClassifierOptions::first_trainable(std::size_t blocks) const {
    if (!trainable_blocks) return std::nullopt;
    if (weights.empty())
        throw InputError(
            "trainable_blocks would freeze weights that have learned nothing\nleave it out, or give weights");
    if (std::cmp_greater(*trainable_blocks, blocks))
        throw InputError(fmt::format("trainable_blocks is {}, but the network has {}\nleave it out to train all of it",
                                     *trainable_blocks, blocks));
    return blocks - *trainable_blocks;
}

void ClassifierOptions::refuse_with_weights(bool given, const char* keys) const {
    if (given && !weights.empty())
        throw InputError(fmt::format("{} shape a new network, but the weights have their own shape\nleave them out, or "
                                     "leave out weights",
                                     keys));
}

} // namespace fovea::weights
