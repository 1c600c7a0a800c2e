// Other libraries' descriptions of a model's classes and preprocessing, restated in the keys of ModelOptions.
// A setting that Fovea has no equal of keeps its foreign name, so that it is refused unless the user overrides it.
#pragma once

#include <fovea/value.hpp>

namespace fovea::weights {

/// From the config.json that timm writes.
Value keys_of_timm(const Value& config);

/// From the config.json that Hugging Face Transformers writes.
Value keys_of_transformers(const Value& config);

/// From the `args` in a checkpoint, if RETFound's script wrote it: how that script evaluates. Its resize and crop are
/// given only `with_crop`.
Value keys_of_retfound(const Value& arguments, bool with_crop);

} // namespace fovea::weights
