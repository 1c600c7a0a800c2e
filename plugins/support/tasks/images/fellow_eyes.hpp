#pragma once

#include <fovea/dataset.hpp>

namespace fovea::pipeline {

/// If some of these images of one source are named as the two eyes of a patient, such as 10_left and 10_right, gives
/// each that names its side and has no `group` that of a fellow, or else that patient. Returns whether it gave any.
bool group_fellow_eyes(const std::vector<Item*>& items);

} // namespace fovea::pipeline
