#pragma once

#include <fovea/dataset.hpp>

namespace fovea::pipeline {

/// Warns if images that have no patient are named as the two eyes of one, such as 10_left and 10_right.
void warn_of_fellow_eyes(Host host, const std::vector<Item>& items);

} // namespace fovea::pipeline
