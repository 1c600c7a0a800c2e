#pragma once

#include "deletion.hpp"
#include "tasks/pipeline/setup.hpp"

namespace fovea::explain {

struct Options : pipeline::SetupOptions {
    std::vector<Value> explainers;
    std::string explained;
    DeletionOptions deletion;
    std::int64_t gallery = 24;
};

} // namespace fovea::explain
