#pragma once

#include "variants/variant.hpp"

#include <fovea/host.hpp>
#include <fovea/run.hpp>

namespace fovea::compare {

/// A record under it has `variant`, `fold`, the sizes `images` and `train_part`, a `hash` of the split, and figures.
inline constexpr const char* fold_prefix = "fold/";

/// Has the task `train` check each variant, and says what would run.
std::vector<std::string> prepare_variants(Host host, const Options& options, const std::vector<Variant>& variants);

/// Each fold of each variant is a run of its own, in variants/NAME/fold-N.
void train_variants(Host host, Run run, const Options& options, const std::vector<Variant>& variants);

} // namespace fovea::compare
