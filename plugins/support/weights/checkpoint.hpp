// Finds the weights among whatever else a training script saved.
#pragma once

#include "weights/pickle.hpp"

#include <fovea/value.hpp>

namespace fovea::weights {

struct PickledDict {
    std::string path; ///< the keys that lead to it, each followed by a dot
    std::vector<std::pair<std::string_view, const PickledObject*>> tensors;
};

/// Each state dict that `root` is or holds. Throws an InputError if there is none.
std::vector<PickledDict> find_state_dicts(const PickledObject& root);

/// The texts and integers among the script's `args`; null if it saved none.
Value find_arguments(const PickledObject& root);

} // namespace fovea::weights
