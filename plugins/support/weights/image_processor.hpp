#pragma once

#include <fovea/value.hpp>

namespace fovea::weights {

/// Transformers' preprocessor_config.json, restated in the keys of ModelOptions. The `config` beside it gives the
/// library's version, and the kind of model in old files. Where Fovea cannot resize as the processor does, `fit`
/// describes what it does, and so is refused unless the user overrides it.
Value keys_of_image_processor(const Value& processor, const Value& config);

} // namespace fovea::weights
