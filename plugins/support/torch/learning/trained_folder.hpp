#pragma once

#include "weights/model_folder.hpp"
#include "weights/source.hpp"

#include <fovea/model_info.hpp>

namespace fovea::learning {

inline constexpr const char* tensors_file = "model.safetensors";

/// For a plugin's `accepts`: whether the config.json beside `weights` names this architecture.
bool holds_architecture(Host host, const std::string& weights, const std::string& architecture);

/// The model/ that `train` wrote for an architecture that only Fovea has.
struct TrainedFolder {
    /// Throws an InputError if it holds another architecture, or a format that is too new.
    TrainedFolder(Host host, const std::string& weights, const std::string& architecture, const ModelOptions& options);

    /// The key of config.json that stands for this option, held to the option's declaration. Throws an InputError if
    /// it is missing or not allowed.
    Value key(const std::string& name, const Value& declarations) const;

    weights::Source source;
    Value config;
    ModelInfo info; ///< the shared keys, from the file and the options
    std::optional<Range> map_scale;
};

} // namespace fovea::learning
