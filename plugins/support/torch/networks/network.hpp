#pragma once

#include <fovea/model_info.hpp>

#include <ATen/core/Tensor.h>

#include <functional>

namespace fovea::networks {

/// Sees each of a network's layers as it is computed, and may replace it. Returns true to end the pass there.
/// It must copy what it keeps, since the next layer may overwrite it.
using Probe = std::function<bool(const std::string& layer, at::Tensor& activation)>;

/// An architecture with its weights, prepared for one input size.
class Network {
public:
    virtual ~Network() = default;

    virtual std::vector<Layer> layers() const = 0;
    /// How many images one thread does best to take at once; 0 if only one thread may run it, on the whole batch.
    virtual int images_at_once() const = 0;

    /// From normalised images with their channels last to the outputs. `probe` may be empty. It is shown
    /// (images, channels, height, width), or (images, tokens, channels) with the patches as the last tokens.
    /// The result is undefined if it ends the pass.
    virtual at::Tensor run(at::Tensor x, const Probe& probe) const = 0;
};

} // namespace fovea::networks
