// The arithmetic of PatchCore (Roth et al., 2022). Patches are the rows of a matrix.
#pragma once

#include "torch/networks/layers.hpp"

namespace fovea::patchcore {

/// From layers of (images, channels, height, width) to (images, patches, channels of all layers): each is averaged over
/// 3 x 3 neighbours, and brought to the grid of the first.
at::Tensor embed(const std::vector<at::Tensor>& layers);

/// Patches among which the nearest is sought. Several threads may search at once.
class Bank {
public:
    explicit Bank(const at::Tensor& patches);

    /// From each row to its nearest patch.
    at::Tensor squared_distances(const at::Tensor& rows) const;

private:
    at::Tensor centre_;
    std::vector<networks::Linear> blocks_;
};

/// `count` of the patches, each the farthest from those chosen before it (Gonzalez, 1985), so that every patch has
/// one near. As in the paper, distances are taken after a random projection to 128 dimensions.
at::Tensor coreset(const at::Tensor& patches, std::int64_t count, std::uint64_t seed);

} // namespace fovea::patchcore
