#pragma once

#include "torch/networks/layers.hpp"
#include "torch/networks/network.hpp"
#include "torch/networks/parameters.hpp"
#include "weights/architectures/resnet.hpp"

namespace fovea::resnet {

/// A ResNet for inference: each batch norm is folded into the convolution before it.
class FoldedNetwork : public networks::Network {
public:
    FoldedNetwork(const Architecture& architecture, const networks::Parameters& parameters, Extent input,
                  networks::Precision precision);

    std::vector<Layer> layers() const override { return layers_; }
    int images_at_once() const override { return 4; }
    at::Tensor run(at::Tensor x, const networks::Probe& probe) const override;

private:
    struct FoldedBlock {
        at::Tensor operator()(const at::Tensor& x) const;

        std::vector<networks::Convolution> branch;
        std::optional<networks::Convolution> shortcut;
    };

    networks::Convolution stem_;
    std::vector<std::vector<FoldedBlock>> stages_;
    std::optional<networks::Linear> head_;
    std::vector<Layer> layers_; ///< one for each stage
};

} // namespace fovea::resnet
