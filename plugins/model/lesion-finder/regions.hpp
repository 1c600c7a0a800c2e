// What the views of healthy eyes teach. Features have a row for each view, as views.hpp lists them.
#pragma once

#include "torch/networks/parameters.hpp"

namespace fovea::lesion_finder {

struct Regions {
    at::Tensor centres;    ///< (3, features)
    at::Tensor whitenings; ///< (3, features, features)
    at::Tensor cup;        ///< (features + 1): a regression of whether a cup was drawn, with its constant last
    at::Tensor levels;     ///< (2, 4): see levels_of; of `evidence` for healthy eyes that were left out of a fit

    /// `eyes` is (eyes, 4 views, features).
    static Regions fit(const at::Tensor& eyes);

    static void expect(weights::Inventory& inventory, int features);
    static Regions from(const networks::Parameters& tensors);
    networks::Parameters tensors() const;

    /// For (eyes, views, features), (eyes, 4): the logarithm of each of the three views' Mahalanobis distance, and the
    /// optic disc's likeness to one with a drawn cup.
    at::Tensor evidence(const at::Tensor& eyes) const;
    /// One eye's evidence, in standard deviations above the healthy mean.
    at::Tensor deviations(const at::Tensor& eye) const;
};

} // namespace fovea::lesion_finder
