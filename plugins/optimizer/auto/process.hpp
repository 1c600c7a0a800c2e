// Ordinary kriging: a Gaussian process of unknown level. See Rasmussen and Williams (2006), chapters 2 and 5.
#pragma once

#include "variogram.hpp"

namespace fovea::kriging {

/// What a process expects at some points, in its own units: see `Process::value`.
class Forecast {
public:
    const Eigen::ArrayXf& mean() const { return mean_; }
    const Eigen::ArrayXf& standard_deviation() const { return deviation_; }
    Eigen::ArrayXf lower(double deviations) const { return mean_ - static_cast<float>(deviations) * deviation_; }

    /// Supposes that a point has been evaluated, and came out as expected. That narrows the forecast around it.
    void suppose(Eigen::Index point);

private:
    friend class Process;

    float ripples_ = 0;
    Eigen::MatrixXf scaled_;
    Eigen::VectorXf to_anchor_;
    Eigen::MatrixXf explained_; ///< the product of two rows is the covariance that the samples account for
    Eigen::MatrixXf supposed_;  ///< the same, for the points supposed
    Eigen::ArrayXf mean_;
    Eigen::ArrayXf deviation_;
};

/// Interpolates samples. Its level and amplitude are fitted to them, so the values' unit and origin do not matter.
///
/// It models differences from the lowest sample, the anchor. That removes the unknown level, and keeps single
/// precision accurate where accuracy matters.
class Process {
public:
    Process(const Points& points, const Eigen::VectorXd& values, const Variogram& variogram);

    Forecast forecast(const Points& points) const;
    /// Takes a forecast's figure back to the units of the samples.
    double value(double figure) const { return level_ + amplitude_ * figure; }
    /// The reverse. It is infinite if the samples are all alike.
    double figure(double value) const { return (value - level_) / amplitude_; }
    /// The gradient of the restricted log-likelihood by the logarithm of each length, and last of the ripples.
    Axes likelihood_gradient() const;

private:
    Eigen::MatrixXf scale(const Points& points) const;

    Eigen::Index anchor_ = 0;
    double level_;
    Axes origin_;
    Axes lengths_;
    float ripples_;
    Eigen::MatrixXf scaled_;
    Eigen::ArrayXXf distances_; ///< between the samples
    Eigen::VectorXf to_anchor_; ///< the samples' semivariances to it
    Eigen::MatrixXf whitening_; ///< the inverse of the covariance's Cholesky factor
    Eigen::VectorXf white_;     ///< the values, whitened to a variance of 1
    double amplitude_ = 0;
};

} // namespace fovea::kriging
