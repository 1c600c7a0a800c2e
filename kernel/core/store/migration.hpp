// Configs that Fovea 0.1 stored. They lack the number of their listing's format, which every later one has.
#pragma once

#include "kernel/core/config/node.hpp"

namespace fovea::kernel {

/// Any config file. One that a run stored is brought up to date.
Node read_config_file(const std::filesystem::path& file);

/// `config`, with the listing's format of the run in `folder`, if there is one and the config states none.
Node continuing(Node config, const std::filesystem::path& folder);

} // namespace fovea::kernel
