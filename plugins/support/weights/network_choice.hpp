// A checkpoint may hold several networks, such as one and its moving average, each under a key or a prefix.
#pragma once

#include "weights/stored_tensor.hpp"

#include <functional>
#include <optional>

namespace fovea::weights {

/// A dictionary of tensors in a file.
struct SavedDict {
    std::string path; ///< the keys that lead to it, each followed by a dot
    Tensors tensors;
    std::string fault = {}; ///< why one of its tensors could not be read
};

struct WantedNetwork {
    /// `model.state_dict`: keys and prefix, joined by dots. Only what lies within it is taken.
    std::string key = {};
    /// Whether a tensor's name, without any prefix, is one that each such network has once. Where none is, each
    /// dictionary counts as a network.
    std::function<bool(const std::string&)> marks_network = {};
};

struct ChosenNetwork {
    Tensors tensors;                 ///< without their prefixes, and without what belongs to a loss function
    std::string key;                 ///< the shortest that picks it from the others
    std::vector<std::string> others; ///< the keys of the networks that were passed over
    bool usual = true;               ///< whether it is the one that is taken without a key
    std::string own_key;             ///< picks it without the tensors beside it; empty if there are none
};

/// What stands before the network's own names, if this tensor is the one that marks it.
std::optional<std::string> network_prefix(const std::string& name, const WantedNetwork& wanted);

/// Takes the network under the most usual keys. Throws an InputError if there is none, or if two are equally usual.
ChosenNetwork choose_network(const std::vector<SavedDict>& dicts, const WantedNetwork& wanted);

} // namespace fovea::weights
