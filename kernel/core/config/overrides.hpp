#pragma once

#include "kernel/core/config/node.hpp"

namespace fovea::kernel {

/// What becomes of a table's other keys when it is given another `type`.
enum class OtherType { keeps_the_rest, starts_anew };

/// Sets a dotted key, in which a number is a place in a list.
void set_key(Node& config, const std::string& dotted, Node value, OtherType other_type = OtherType::keeps_the_rest);

/// Applies one `key.0.key=value` from the command line. A value that is not TOML is taken as text, and its
/// paths are relative to the working directory.
void apply_override(Node& config, const std::string& assignment);

/// Applies each line of `file` as an override, for those that are too long for a command line. # starts a comment line.
void apply_overrides_in(Node& config, const std::filesystem::path& file);

} // namespace fovea::kernel
