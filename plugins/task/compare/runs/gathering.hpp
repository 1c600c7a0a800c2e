#pragma once

#include "options.hpp"
#include "runs/entry.hpp"

#include <fovea/run.hpp>

namespace fovea::compare {

/// The finished runs that a config names.
struct Gathered {
    std::vector<ComparedRun> entries;
    std::vector<std::string> notes; ///< on what a pattern matched in vain

    std::vector<std::string> plan() const;

    /// Adds what has changed since the last time, so that the same command brings a comparison up to date.
    void record(Run run) const;
    /// What was last recorded.
    static Gathered recorded(Run run);
};

/// Throws an InputError unless there are at least two runs, all finished and of one task.
Gathered gather(Host host, const Options& options);

} // namespace fovea::compare
