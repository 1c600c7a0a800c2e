#pragma once

#include "kernel/core/config/node.hpp"

namespace fovea::kernel {

/// Applies one `key.0.key=value` from the command line. A value that is not TOML is taken as text, and its
/// paths are relative to the working directory.
void apply_override(Node& config, const std::string& assignment);

} // namespace fovea::kernel
