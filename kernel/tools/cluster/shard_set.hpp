#pragma once

#include "kernel/core/store/shard.hpp"

namespace fovea::kernel {

/// A shard's directory, opened only to be read.
struct StoredShard {
    std::filesystem::path folder;
    ShardMark mark;
    Value summary = {};
};

/// All the shards of one run, each finished, and made from the same config, data and weights.
struct ShardSet {
    /// Throws an InputError if the folders are anything else. `wanted` is a config of the same experiment, whose gates
    /// and reporter then count in place of the shards'.
    ShardSet(const std::vector<std::filesystem::path>& folders, const std::optional<Config>& wanted,
             const Catalogue& catalogue);

    /// Throws an InputError, ending in `remedy`, if the run in `folder` differs in a record that the shards share.
    void refuse_other_inputs(const std::filesystem::path& folder, std::string_view remedy) const;

    std::vector<StoredShard> shards; ///< by index
    Config config;
    /// The records that several shards hold. They describe what all worked from, such as the images and the weights.
    std::map<std::string, Value> shared;
};

} // namespace fovea::kernel
