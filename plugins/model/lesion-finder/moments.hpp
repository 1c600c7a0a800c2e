// Linear statistics from sums of products, whose size does not grow with the number of rows.
#pragma once

#include <ATen/core/Tensor.h>

namespace fovea::lesion_finder {

/// Each row followed by a 1.
at::Tensor with_ones(const at::Tensor& rows);

struct Moments {
    /// `products` are those of `with_ones(rows)` with themselves. `ridge` is added to each variance, as a share of
    /// their mean.
    Moments(const at::Tensor& products, double ridge);

    /// The matrix W for which W (row - mean) has a covariance of 1.
    at::Tensor whitening() const;
    /// A ridge regression, from the products of `with_ones(rows)` with their targets. Its constant is last.
    at::Tensor regression(const at::Tensor& with_targets) const;

    double count = 0;
    at::Tensor mean;
    at::Tensor covariance;
};

/// (2, columns): each column's mean, and its standard deviation, or 1 where it has none.
at::Tensor levels_of(const at::Tensor& rows);

} // namespace fovea::lesion_finder
