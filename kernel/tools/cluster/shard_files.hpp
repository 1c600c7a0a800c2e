#pragma once

#include "kernel/tools/cluster/shard_set.hpp"

namespace fovea::kernel {

/// Copies the files and sub-runs that Fovea wrote into the shards, but for those that every run has. Of a name that
/// several shards hold, the first is taken: it is the same in all, or the summary writes it anew.
void copy_files(const std::vector<StoredShard>& shards, Directory& out, Host host);

} // namespace fovea::kernel
