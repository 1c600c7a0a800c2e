// The config of a run that has begun, held against the one that wants to go on with it.
#pragma once

#include "kernel/core/config/config.hpp"
#include "kernel/core/store/directory.hpp"

namespace fovea::kernel {

/// The config.toml of a run. It is resolved again, so that a key which a later release adds takes its default.
Config read_run_config(const std::filesystem::path& folder, const Catalogue& catalogue);

/// The first setting by which records made under `before` do not serve `now`. Gates and the reporter do not count.
std::optional<std::string> changed_setting(const Config& before, const Config& now);

/// Throws an InputError if the run in `folder` cannot go on under `config`. `remedy` ends the message.
/// With `grid_may_grow`, the lists of its grid may have more values at their ends. A shard's runs would then be others.
void refuse_another_config(const std::filesystem::path& folder, const Config& config, const Catalogue& catalogue,
                           std::string_view remedy = elsewhere_or_fresh, bool grid_may_grow = false);

} // namespace fovea::kernel
