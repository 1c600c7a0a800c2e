#pragma once

#include <string>
#include <vector>

namespace fovea::pipeline {

/// For `Params::figures`: a task's own keys, and those that `ImageRecords::complete` adds.
inline std::vector<std::string> with_recorded_figures(std::vector<std::string> keys) {
    keys.insert(keys.end(), {"images", "skipped", "duplicates", "trained_on", "warnings", "calibrator",
                             "forward_passes", "arithmetic", "hashes", "timing"});
    return keys;
}

} // namespace fovea::pipeline
