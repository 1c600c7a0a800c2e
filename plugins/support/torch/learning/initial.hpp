// New weights. They are drawn with Fovea's own generator, so that a seed gives the same ones on every device.
#pragma once

#include "torch/networks/parameters.hpp"

namespace fovea::learning {

/// Adds tensors to a network's, each from a seed of its own that follows from its name.
class Initialiser {
public:
    /// Keeps a reference to `tensors`.
    Initialiser(networks::Parameters& tensors, std::uint64_t seed, c10::Device device)
        : tensors_(&tensors), seed_(seed), device_(device) {}

    void normal(const std::string& name, const weights::Shape& shape, double deviation) const;
    void constant(const std::string& name, const weights::Shape& shape, double value) const;
    /// NAME.weight as `normal` draws it, and a NAME.bias of zeros.
    void affine(const std::string& name, const weights::Shape& shape, double deviation) const;

private:
    networks::Parameters* tensors_;
    std::uint64_t seed_;
    c10::Device device_;
};

} // namespace fovea::learning
