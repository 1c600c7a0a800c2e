#pragma once

#include "kernel/core/config/node.hpp"

namespace fovea::kernel {

/// One key of a grid, with the list of its values.
struct GridAxis {
    std::string key;
    Node values;
    /// The key is no key of a config. Each value is then a variant: a table of a `name` and of settings.
    bool named = false;

    /// What each value is called in results.
    std::vector<std::string> labels() const;
};

/// The axes of a [grid]. `known` are the keys that a config's top level takes.
std::vector<GridAxis> read_axes(const Node& grid, const std::vector<std::string>& known);

/// Gives `config` the value at `places[i]` of each axis i. Returns the keys that it set, with their values.
Node apply_axes(Node& config, const std::vector<GridAxis>& axes, const std::vector<std::size_t>& places);

} // namespace fovea::kernel
