// Small plugins that live in the kernel, for a plugin under test that needs others.
#pragma once

#include <fovea/abi/core.h>

#include <span>

namespace fovea::kernel::contract {

/// The `type` of each. The model has the options `plain`, to offer nothing optional, and `broken`, to fail each call.
inline constexpr const char* stand_in_type = "stand-in";

/// A dataset, a model and a perturbation.
std::span<const fovea_plugin> stand_ins();

} // namespace fovea::kernel::contract
