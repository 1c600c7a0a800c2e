// The vision transformer of Dosovitskiy et al. (2021), with the mean pooling of He et al. (2022), which RETFound
// uses, and the layer scale of Touvron et al. (2021), which DINOv2 uses.
#pragma once

#include "weights/architectures/inventory.hpp"

#include <fovea/image.hpp>

namespace fovea::vit {

/// What the head reads: the class token, the mean of the patches, or both side by side.
enum class Pool { token, mean, both };

/// How position embeddings are brought to another grid. Each library has its own bicubic.
enum class Resampling { timm, torchvision, transformers, dinov2 };
/// As `model.positions` has it.
const char* name_of(Resampling resampling);

/// What the tensors cannot tell. The user's word wins over config.json's.
struct Settings {
    std::optional<int> heads;
    std::optional<double> epsilon;
    std::string pool;
    std::string positions = {};
    std::optional<bool> fc_norm_twice = {};
};

struct Architecture {
    /// Reads width, depth and patch size from the tensors, and tells `inventory` all that they imply.
    /// `config` is config.json, and `saved` the input size that it gives, if any. What had to be assumed is said
    /// through `host`.
    Architecture(weights::Inventory& inventory, const Value& config, Extent saved, const Settings& settings, Host host);
    /// A new one, without a head, for inputs of this size.
    Architecture(std::int64_t width, std::int64_t patch, int depth, Extent input, const Settings& settings, Host host);

    /// Such as "ViT (12 blocks of width 768, patch 16)".
    std::string name() const;
    /// The patches of an input of this size. Throws an InputError if they do not tile it or have no positions.
    Extent grid(Extent input) const;
    std::vector<Layer> layers(Extent input) const;

    /// What else the tensors could mean at this input size, as tables of the model's keys.
    std::vector<Value> alternatives(const weights::Inventory& inventory, Extent input) const;

    std::int64_t width = 0;
    std::int64_t patch = 0;
    int depth = 0;
    int outputs = 0; ///< 0 without a head
    int heads = 0;
    double epsilon = 0;
    Pool pool = Pool::token;
    bool pools_first = false; ///< whether the last norm is `fc_norm`, which follows the pooling
    /// RETFound's code has applied it before timm's head, which applies it again, since February 2025.
    bool fc_norm_twice = false;
    Resampling resampling = Resampling::timm;
    std::int64_t positions = 0; ///< how many position embeddings there are
    Extent trained;             ///< the grid of patches that they are for; 0 by 0 if it is unknown
};

/// From torchvision's and Hugging Face's names. The latter's attn.q, attn.k and attn.v are not joined.
weights::Naming naming();

} // namespace fovea::vit
