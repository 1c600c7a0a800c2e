#pragma once

#include "kernel/core/store/readable_run.hpp"
#include "kernel/core/store/shard.hpp"

namespace fovea::kernel {

/// The kernel's side of `fovea_run`.
class OpenRun : public ReadableRun {
public:
    /// Runs a config in a folder, and returns its summary.
    using RunConfig = std::function<Value(const std::filesystem::path&, const Value&)>;

    OpenRun(Directory& directory, std::optional<Shard> shard, RunConfig run_config);

    /// Nothing for a whole run.
    const std::optional<Shard>& shard() const { return shard_; }

private:
    Directory* directory_;
    std::optional<Shard> shard_;
    RunConfig run_config_;
};

} // namespace fovea::kernel
