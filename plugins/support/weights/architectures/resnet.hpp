// The residual networks of He et al. (2016), with the wide blocks of Zagoruyko and Komodakis (2016) and the grouped
// ones of Xie et al. (2017). As in torchvision, a bottleneck strides in its 3 x 3 convolution.
#pragma once

#include "weights/architectures/inventory.hpp"

namespace fovea::resnet {

/// A convolution and the batch norm after it, by the names of their tensors.
struct Unit {
    std::string convolution;
    std::string norm;
    std::int64_t kernel = 1;
    std::int64_t stride = 1;
    std::int64_t groups = 1;
    std::int64_t inputs = 0; ///< channels
    std::int64_t outputs = 0;
};

struct Block {
    std::vector<Unit> branch;
    std::optional<Unit> shortcut;
};

/// PyTorch's default, which all three libraries keep.
inline constexpr double batch_norm_epsilon = 1e-5;

struct Architecture {
    /// Reads depth and width from the tensors, and tells `inventory` all that they imply. `config` is config.json.
    Architecture(weights::Inventory& inventory, const Value& config);
    /// A new one, without a head. `width` is that of the first stage, and doubles with each.
    Architecture(int depth, std::int64_t width, std::int64_t stem_width);

    /// Such as "ResNet-50".
    std::string name() const;
    /// Those of all stages, in order.
    std::vector<Block> blocks() const;
    /// One for each stage.
    std::vector<Layer> layers(Extent input) const;

    Unit stem{"conv1", "bn1", 7, 2};
    std::vector<std::vector<Block>> stages;
    int outputs = 0; ///< 0 without a head
};

/// From Hugging Face's names. torchvision's are timm's.
weights::Naming naming();

} // namespace fovea::resnet
