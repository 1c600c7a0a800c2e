#pragma once

#include "kernel/core/plugins/catalogue.hpp"

namespace fovea::kernel {

/// Writes the project of a new plugin, from the templates in share/fovea/templates, into the new folder `name`.
/// If it throws, it has left nothing behind.
void write_project(const std::string& kind, const std::string& name, const Catalogue& built_in);

} // namespace fovea::kernel
