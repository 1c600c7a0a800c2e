// Finds the weights among whatever else a training script saved.
#pragma once

#include "weights/pickle.hpp"

namespace fovea::weights {

/// The names and pickled tensors of the state dict that `root` is or holds. Throws an InputError if there is none,
/// or if there are several and none has a usual name.
std::vector<std::pair<std::string_view, const PickledObject*>> find_state_dict(const PickledObject& root);

} // namespace fovea::weights
