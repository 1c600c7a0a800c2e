#pragma once

#include "kernel/core/config/requirement.hpp"
#include "kernel/core/config/resolver.hpp"

#include <set>

namespace fovea::kernel {

/// One run of a [grid]. Its gates are judged with the whole, so that they may change until the shards are merged.
struct GridRun {
    std::string folder;
    std::vector<Requirement> requirements;
};

/// A whole experiment, checked and with every default filled in.
struct Config {
    Value task;     ///< the task's table, with its top-level keys ([data], [model], seed) inside
    Value reporter; ///< null if no reporter is installed
    std::vector<Requirement> requirements;
    std::string closing_note;
    Value document;                  ///< all of it, laid out as in a file
    std::vector<std::string> unused; ///< a warning for each section that only other tasks read
    std::vector<Placement> placements;
    std::vector<GridRun> grid;
};

/// See Resolver for what `host` changes.
Config resolve_config(const Node& written, const Catalogue& catalogue, std::optional<Host> host);

/// The keys that a task reads from the top of a config.
std::set<std::string> top_level_keys(const Entry& task);
/// Those of every task, and the kernel's own.
std::vector<std::string> known_keys(const Catalogue& catalogue);

/// The first setting in which two tables differ, as "key was 1 and is now 2"; nothing if they are the same.
std::optional<std::string> first_difference(const Value& before, const Value& now, const std::string& key = {});

} // namespace fovea::kernel
