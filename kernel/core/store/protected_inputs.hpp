// Keeps a run from removing or replacing what it reads.
#pragma once

#include "kernel/core/config/config.hpp"
#include "kernel/core/store/directory.hpp"

namespace fovea::kernel {

/// Adds each absolute path within a resolved table to `paths`.
void collect_paths(const Value& setting, std::set<std::string>& paths);

/// Throws an InputError if the run's own files include something that the config names, or one of the `opened` paths.
/// Then does what --fresh asks, if `fresh`.
void make_room(Directory& directory, const Config& config, std::set<std::string> opened, bool fresh);

} // namespace fovea::kernel
