// What `compare` keeps of each run. Format 1 had `eyes` with a verdict and an answer for each search, and knew a model
// by its weights and config. Format 2 has a table of answers, and the system.
#pragma once

#include <fovea/run.hpp>

namespace fovea::stored {

inline constexpr int comparison_format = 2;
/// Each record under it lists the keys of the `runs` that were compared. The last one counts.
inline constexpr const char* comparison_prefix = "listing/";

/// The records of the runs that a comparison last read, in today's format. Those of format 1 have `weights`, the hash,
/// in place of `system`.
std::vector<Value> compared_runs(Run run);

} // namespace fovea::stored
