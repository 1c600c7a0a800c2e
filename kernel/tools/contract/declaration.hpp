#pragma once

#include <fovea/value.hpp>

#include <filesystem>

namespace fovea::kernel::contract {

/// What the plugin declares must be as `fovea_plugin` describes it, and each default within its own limits.
void expect_valid_declaration(const fovea_plugin& plugin);

/// The manifest beside the library must say what the plugin declares now.
void expect_current_manifest(const fovea_plugin& plugin, const std::filesystem::path& library);

/// The `scale` of a map, if there is one, must be two numbers that rise.
void expect_valid_scale(const Value& description);

} // namespace fovea::kernel::contract
