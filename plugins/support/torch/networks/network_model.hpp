#pragma once

#include "torch/networks/network.hpp"
#include "torch/networks/pixel_loops.hpp"

namespace fovea::networks {

/// The functions of a model plugin, for any Network.
class NetworkModel {
public:
    struct Parts {
        ModelInfo info;
        c10::Device device;
        std::shared_ptr<const Network> network;
    };

    explicit NetworkModel(Parts parts) : parts_(std::move(parts)), normalisation_(parts_.info.mean, parts_.info.std) {}

    ModelInfo info() const { return parts_.info; }
    std::vector<Layer> layers() const { return parts_.network->layers(); }

    void forward(ConstBatch images, std::span<float> outputs) const;
    /// The same by a coarse copy of the network. Rounding magnifies the least difference, so each image goes alone.
    void estimate(const Network& coarse, ConstBatch images, std::span<float> outputs) const;
    void features(ConstBatch images, std::span<const std::string> layers, std::span<const std::span<float>> outs) const;
    void gradient(ConstBatch images, std::span<const float> d_outputs, const std::string& layer,
                  std::span<float> activation, std::span<float> gradient) const;

private:
    /// Calls `body` for parts of the batch, perhaps from several threads.
    void share(ConstBatch images, const std::function<void(ConstBatch part, int first)>& body) const;
    void answer(const Network& network, ConstBatch images, float* outputs) const;
    Layer layer_named(const std::string& name) const;

    Parts parts_;
    Normalisation normalisation_;
};

/// The images on `device`, normalised, with their channels last.
at::Tensor normalised(ConstBatch images, const Normalisation& normalisation, c10::Device device);

/// The same by LibTorch's operators, which have a gradient.
at::Tensor normalised(const at::Tensor& images, const Normalisation& normalisation);

/// A tensor that borrows `data`.
at::Tensor borrow(const float* data, at::IntArrayRef shape);
at::Tensor borrow(ConstBatch images);

} // namespace fovea::networks
