// The host's side of <fovea/grid.hpp>.
#pragma once

#include "kernel/core/config/config.hpp"

namespace fovea::kernel {

/// The task that runs this config's [grid]; null if it has none, or if its own task reads a key of that name.
const Entry* grid_task(const Node& written, const Catalogue& catalogue);

/// Its document is the config as it was written, but with absolute paths: the defaults may differ from run to run.
Config resolve_grid(const Node& written, const Entry& task, const Catalogue& catalogue, std::optional<Host> host);

/// Hands the config's task the combinations of each list of variants that it declares.
void expand_variants(Config& config, const Node& written, const Catalogue& catalogue, std::optional<Host> host);

} // namespace fovea::kernel
