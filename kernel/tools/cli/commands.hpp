#pragma once

#include "kernel/core/config/node.hpp"
#include "kernel/core/plugins/catalogue.hpp"
#include "kernel/tools/console.hpp"
#include "kernel/tools/installation.hpp"

namespace fovea::kernel {

namespace exit_status {
inline constexpr int done = 0;
inline constexpr int failed = 1;
inline constexpr int bad_input = 2;
inline constexpr int requirement_missed = 3;
inline constexpr int interrupted = 130;
} // namespace exit_status

/// What was typed after the command's name.
struct Arguments {
    std::vector<std::string> words; ///< all that is not a flag
    std::vector<std::string> plugin_dirs;
    std::vector<std::string> passed_on; ///< what follows "--", if the command has that among its flags
    std::vector<std::string> merge_options;
    std::string out;
    std::string config;
    std::string format = "markdown";
    std::optional<std::string> shard;
    int shards = 0;
    int at_once = 0;
    int threads = 0;
    bool dry_run = false;
    bool fresh = false;
    bool quiet = false;
    bool json = false;
    bool no_data = false;
};

struct Command {
    static constexpr std::size_t any = std::numeric_limits<std::size_t>::max();

    std::string name; ///< one word, or two, as in "plugin new"
    std::string usage;
    std::string about;
    std::vector<std::string> flags;
    std::size_t least_words;
    std::size_t most_words;
    /// Prints its result to standard output, and returns the exit status.
    int (*run)(const Arguments&, const Catalogue&, Console&);

    std::string synopsis() const { return "fovea " + name + (usage.empty() ? "" : " ") + usage; }
};

/// The config that the first word names, with the other words as its overrides.
Node read_config(const Arguments& arguments);

std::vector<Command> experiment_commands();
std::vector<Command> cluster_commands();
std::vector<Command> catalogue_commands();
std::vector<Command> plugin_commands();

} // namespace fovea::kernel
