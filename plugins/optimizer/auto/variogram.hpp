#pragma once

#include <Eigen/Core>

namespace fovea::kriging {

/// One point a row.
using Points = Eigen::MatrixXd;
/// One number an axis.
using Axes = Eigen::Array<double, 1, Eigen::Dynamic>;

/// How far a function's values differ with distance. A network's margin is a broad trend plus fine ripples, which
/// its strides cause, so at distance r the semivariance is g(r) + ripples * g(r / ripple_length).
///
/// g(r) = (r / (1 + r))^2 is Matern's of order 3/2, averaged over exponentially distributed rates.
struct Variogram {
    static constexpr float ripple_length = 0.12F;

    Axes lengths;       ///< the unit of r along each axis
    double ripples = 0; ///< their variance, as a share of the trend's
};

} // namespace fovea::kriging
