#pragma once

#include "kernel/core/run/results.hpp"
#include "kernel/tools/cluster/shard_set.hpp"

namespace fovea::kernel {

/// Makes `out` the run that one process would have made, from the shards' records and files alone. The shards are only
/// read. An earlier run of the same config, data and weights there is rebuilt; any other needs `fresh`.
Outcome merge(Services& services, const ShardSet& set, const std::filesystem::path& out, bool fresh);

} // namespace fovea::kernel
