#pragma once

#include "kernel/core/config/node.hpp"

namespace fovea::kernel {

/// Applies one `key.0.key=value` from the command line. A value that is not TOML is taken as text, and its
/// paths are relative to the working directory.
void apply_override(Node& config, const std::string& assignment);

/// Applies each line of `file` as an override, for those that are too long for a command line.
void apply_overrides_in(Node& config, const std::filesystem::path& file);

} // namespace fovea::kernel
