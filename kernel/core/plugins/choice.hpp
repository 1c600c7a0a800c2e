// Chooses the plugin for a table that gives `weights` but no `type`.
#pragma once

#include "kernel/core/plugins/catalogue.hpp"

#include <fovea/host.hpp>

namespace fovea::kernel {

/// The plugins of `kind` that declare any `files`.
std::vector<const Entry*> readers_of(const Catalogue& catalogue, std::string_view kind);

/// Those of them whose `files` match this name. Opens nothing.
std::vector<const Entry*> readers_of_name(const Catalogue& catalogue, std::string_view kind,
                                          const std::string& weights);

/// The plugin for a file, a folder or an address. The manifests narrow the choice; if several plugins remain,
/// each is asked to look. Throws an InputError if none can read it.
const Entry& choose_by_weights(const Catalogue& catalogue, Host host, std::string_view kind,
                               const std::string& weights);

/// Whether a path is an address such as hf://owner/name.
bool is_address(std::string_view path);

} // namespace fovea::kernel
