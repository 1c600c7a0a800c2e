// Other libraries' descriptions of a model's classes and preprocessing, restated in the keys of ModelOptions.
// A setting that Fovea has no equal of keeps its foreign name, so that it is refused unless the user overrides it.
#pragma once

#include <fovea/value.hpp>

namespace fovea::weights {

/// From the config.json that timm writes.
Value keys_of_timm(const Value& config);

/// From the config.json that Hugging Face Transformers writes.
Value keys_of_transformers(const Value& config);

/// From preprocessor_config.json. `model_type` stands in for the processor's class in old files that name none.
Value keys_of_image_processor(const Value& processor, const std::string& model_type);

} // namespace fovea::weights
