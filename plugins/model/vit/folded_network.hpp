#pragma once

#include "torch/networks/layers.hpp"
#include "torch/networks/network.hpp"
#include "torch/networks/parameters.hpp"
#include "weights/architectures/vit.hpp"

namespace fovea::vit {

/// The stored position embeddings, brought to another grid of patches. The class token's, if it has one, stays first.
at::Tensor positions_for(const Architecture& architecture, const at::Tensor& stored, Extent grid);

/// A ViT in which each layer scale is folded into the linear layer before it. Gradients reach the parameters that ask
/// for them, so it serves for one step of training too.
class FoldedNetwork : public networks::Network {
public:
    FoldedNetwork(const Architecture& architecture, const networks::Parameters& parameters, Extent input,
                  networks::Precision precision);

    std::vector<Layer> layers() const override { return layers_; }
    int images_at_once() const override { return 2; }
    at::Tensor run(at::Tensor x, const networks::Probe& probe) const override;

private:
    struct Norm {
        at::Tensor operator()(const at::Tensor& x) const;

        at::Tensor weight;
        at::Tensor bias;
        double epsilon;
    };

    struct Block {
        /// The block's output for as many of the first tokens as `x` holds. `normed` is norm1 of all of them.
        at::Tensor operator()(const at::Tensor& x, const at::Tensor& normed, int heads) const;

        std::string name;
        Norm norm1;
        networks::Linear qkv;
        networks::Linear projection;
        Norm norm2;
        networks::Linear fc1;
        networks::Linear fc2;
    };

    at::Tensor embed(const at::Tensor& images) const;
    at::Tensor pool(const at::Tensor& tokens) const;

    Architecture architecture_;
    Extent grid_;
    networks::Linear patches_;
    at::Tensor class_token_; ///< with its position added
    at::Tensor positions_;   ///< of the patches
    std::vector<Block> blocks_;
    std::vector<Layer> layers_;
    Norm norm_;
    std::optional<networks::Linear> head_;
};

} // namespace fovea::vit
