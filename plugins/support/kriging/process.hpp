// Ordinary kriging: a Gaussian process of unknown level. See Rasmussen and Williams (2006), chapters 2 and 5.
#pragma once

#include <Eigen/Core>

namespace fovea::kriging {

/// One point a row.
using Points = Eigen::MatrixXd;
/// One number an axis.
using Axes = Eigen::Array<double, 1, Eigen::Dynamic>;

/// What a process expects at some points, in its own units: see `Process::value`.
class Forecast {
public:
    const Eigen::ArrayXf& mean() const { return mean_; }
    /// The standard deviation.
    const Eigen::ArrayXf& doubt() const { return doubt_; }
    Eigen::ArrayXf lower(double deviations) const { return mean_ - static_cast<float>(deviations) * doubt_; }

    /// Supposes that a point has been evaluated, and came out as expected. That leaves less doubt around it.
    void suppose(Eigen::Index point);

private:
    friend class Process;

    Eigen::MatrixXf scaled_;
    Eigen::VectorXf to_anchor_;
    Eigen::MatrixXf explained_; ///< the product of two rows is the covariance that the samples account for
    Eigen::MatrixXf supposed_;  ///< the same, for the points supposed
    Eigen::ArrayXf mean_;
    Eigen::ArrayXf doubt_;
};

/// Interpolates samples. Its level and amplitude are fitted to them, so the values' unit and origin do not matter.
///
/// The semivariance at distance r, in units of each axis's length, is (r / (1 + r))^2. That is Matern's of order 3/2
/// averaged over exponentially distributed rates: like a network's margin, it has a broad trend and fine ripples.
///
/// It models differences from the lowest sample, the anchor. That removes the unknown level, and keeps single
/// precision accurate where accuracy matters.
class Process {
public:
    Process(const Points& points, const Eigen::VectorXd& values, Axes lengths);

    Forecast forecast(const Points& points) const;
    /// Takes a forecast's figure back to the units of the samples.
    double value(double figure) const { return level_ + amplitude_ * figure; }
    /// The reverse. It is infinite if the samples are all alike.
    double figure(double value) const { return (value - level_) / amplitude_; }
    /// The gradient of the restricted log-likelihood by the logarithm of each length.
    Axes likelihood_gradient() const;

private:
    Eigen::MatrixXf scale(const Points& points) const;

    Eigen::Index anchor_ = 0;
    double level_;
    Axes origin_;
    Axes lengths_;
    Eigen::MatrixXf scaled_;
    Eigen::ArrayXXf separation_; ///< r / (1 + r) between the samples
    Eigen::MatrixXf whitening_;  ///< the inverse of the covariance's Cholesky factor
    Eigen::VectorXf white_;      ///< the values, whitened to a variance of 1
    double amplitude_ = 0;
};

} // namespace fovea::kriging
