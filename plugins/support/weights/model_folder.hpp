// The config.json of a model that Fovea trained.
#pragma once

#include <fovea/model_info.hpp>

namespace fovea::weights {

inline constexpr int model_format = 1;

/// The format, the keys that the model's `save` returned, and those that all models share.
inline Value model_config(const Value& own, const ModelInfo& info) {
    Value config = Value::table({{"format", model_format}}).update(own);
    const Value shared = info;
    for (const Value declarations = detail::parameters_of<ModelOptions>();
         const Value& declaration : declarations.items())
        if (const std::string& key = declaration["name"].text(); shared[key] != Value::list() && shared[key] != "")
            config.set(key, shared[key]);
    return config;
}

} // namespace fovea::weights
