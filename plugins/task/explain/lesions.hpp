// How well a map finds the lesions that a mask marks.
#pragma once

#include "numerics/metrics/estimates.hpp"
#include "tasks/pipeline/data.hpp"

#include <fovea/run.hpp>

namespace fovea::explain {

/// Records the hash of each mask file, or throws an InputError if the run has recorded another.
void record_masks(Run run, const pipeline::Data& data);

/// For each pixel of the fitted image, the share of it that the mask covers. Empty if the image has no mask.
std::vector<float> fitted_mask(Host host, const pipeline::Data& data, std::size_t index, const imaging::Fit& fit);

/// One map against its mask, over the lit disc. A pixel is a lesion if at least half of it is covered.
struct MaskOverlap {
    static MaskOverlap of(std::span<const float> map, std::span<const float> mask, ConstImage image);

    double auc = undefined; ///< undefined without both kinds of pixel
    /// A histogram, so that images can be pooled without their pixels. Its levels are 0.4% apart at most.
    std::vector<float> levels = {};
    std::vector<int> lesions = {};
    std::vector<int> others = {};

    FOVEA_RECORD(MaskOverlap, auc, levels, lesions, others)
};

/// `pixel_auc` over all pixels together, and `mean_pixel_auc` over the images that have one.
metrics::Estimates pixel_aucs(const std::vector<MaskOverlap>& tallies, std::span<const int> groups, std::uint64_t seed);

} // namespace fovea::explain
