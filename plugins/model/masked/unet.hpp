// The attention mask's network, with the stages and channels of the second paper's Table B.6: AdaptiveNorm (Ruhland,
// Masoudian and Heider, 2025), then a U-Net with self-attention at its bottom. The table does not open its blocks.
// Ours are those of Ho et al. (2020), with group norm, so that a mask never depends on its batch.
#pragma once

#include "torch/networks/parameters.hpp"

namespace fovea::masked {

/// The tensors of a U-Net whose four levels have 1, 1, 2 and 4 times `width` channels.
std::map<std::string, weights::Shape> shapes_of(int width);

/// New weights. Their mask is nearly open, so that a classifier starts by seeing what it was trained on.
networks::Parameters initialise(int width, std::uint64_t seed, c10::Device device);

class UNet {
public:
    explicit UNet(networks::Parameters tensors);

    const networks::Parameters& tensors() const { return tensors_; }
    c10::Device device() const { return tensors_.begin()->second.device(); }

    /// From (images, 3, height, width) in 0..1, of any size, to (images, 1, height, width) in 0..1.
    at::Tensor mask(const at::Tensor& images) const;

private:
    at::Tensor adapt(const at::Tensor& images) const;
    at::Tensor convolve(const std::string& name, const at::Tensor& x) const;
    at::Tensor normalise(const std::string& name, const at::Tensor& x) const;
    at::Tensor block(const std::string& name, const at::Tensor& x) const;
    at::Tensor attend(const at::Tensor& x) const;

    networks::Parameters tensors_;
};

} // namespace fovea::masked
