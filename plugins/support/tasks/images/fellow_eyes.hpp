#pragma once

#include <fovea/dataset.hpp>

namespace fovea::pipeline {

/// If some of these images of one source are named as the two eyes of a patient, such as 10_left and 10_right, gives
/// each image that names its side that patient as its `group`. Returns whether it did.
bool group_fellow_eyes(const std::vector<Item*>& items);

inline void warn_of_fellow_eyes(Host /*host*/, const std::vector<Item>& /*items*/) {}

} // namespace fovea::pipeline
