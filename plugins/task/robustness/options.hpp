#pragma once

#include "tasks/search/options.hpp"

namespace fovea::robustness {

struct Options : pipeline::SearchOptions, pipeline::QualityOptions {
    int pictures = 6;
    int maps = 1;
};

} // namespace fovea::robustness
