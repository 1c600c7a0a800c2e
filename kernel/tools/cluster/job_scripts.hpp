// The two scripts that Slurm runs. Each carries the whole config, so later edits of the user's file change nothing.
#pragma once

#include "kernel/core/config/config.hpp"

namespace fovea::kernel {

/// What `fovea submit` was asked for.
struct Order {
    Config config;
    std::filesystem::path out; ///< absolute
    int shards = 1;
    int at_once = 0; ///< the most shards that run at the same time; 0 for no limit
    std::vector<std::filesystem::path> plugin_dirs = {};
    std::vector<std::string> sbatch_options = {};
    std::vector<std::string> merge_options = {}; ///< in their place, for the merge job

    /// Holds the scripts and the jobs' logs.
    std::filesystem::path slurm_folder() const { return out / "slurm"; }
};

/// A job array that runs the shards with these indices.
std::string shards_script(const Order& order, const std::vector<int>& indices);

std::string merge_script(const Order& order);

/// The text as one word of bash, on one line.
std::string shell_word(std::string_view text);

} // namespace fovea::kernel
