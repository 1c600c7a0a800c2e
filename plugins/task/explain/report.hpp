#pragma once

#include "pipeline/setup.hpp"

#include <fovea/task.hpp>

namespace fovea::explain {

struct Options : pipeline::SetupOptions {
    std::vector<Value> explainers;
    std::string explained;
    std::int64_t gallery = 24;
};

/// Writes images.csv too.
Summary report(Run run, const Options& options);

} // namespace fovea::explain
