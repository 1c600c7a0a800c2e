#include "process.hpp"

#include <Eigen/Cholesky>

namespace fovea::kriging {
namespace {

/// The share by which each variance is raised, which keeps the covariance positive definite in single precision.
constexpr float nugget = 2e-5F;
/// The least variance, as a share of the greatest. Next to the anchor, less than this is lost in rounding.
constexpr float least_variance = 1e-8F;
constexpr float tiny = 1e-30F;
constexpr float ripple_length = Variogram::ripple_length;

/// From each of `rows` to each of `columns`.
Eigen::ArrayXXf distances(const Eigen::MatrixXf& rows, const Eigen::MatrixXf& columns) {
    Eigen::ArrayXXf r = Eigen::ArrayXXf::Zero(rows.rows(), columns.rows());
    for (Eigen::Index j = 0; j < columns.rows(); ++j)
        for (Eigen::Index axis = 0; axis < rows.cols(); ++axis)
            r.col(j) += (rows.col(axis).array() - columns(j, axis)).square();
    return r.sqrt();
}

Eigen::ArrayXXf semivariances(const Eigen::ArrayXXf& r, float ripples) {
    return (r / (1 + r)).square() + ripples * (r / (ripple_length + r)).square();
}

/// The covariance of differences from the anchor, given the semivariances to it.
Eigen::MatrixXf covariance(const Eigen::ArrayXXf& between, const Eigen::VectorXf& rows_to_anchor,
                           const Eigen::VectorXf& columns_to_anchor) {
    Eigen::MatrixXf result(between.rows(), between.cols());
    for (Eigen::Index column = 0; column < result.cols(); ++column)
        result.col(column) = rows_to_anchor.array() - between.col(column) + columns_to_anchor[column];
    return result;
}

/// The inverse of a covariance's Cholesky factor. Where rounding leaves it indefinite, the nugget grows.
Eigen::MatrixXf whitening(Eigen::MatrixXf covariance) {
    Eigen::LLT<Eigen::MatrixXf> factor;
    const float floor = least_variance * covariance.diagonal().maxCoeff() + tiny;
    float share = nugget;
    do {
        covariance.diagonal() = covariance.diagonal().array() * (1 + share) + floor;
        share *= 10;
    } while (factor.compute(covariance).info() != Eigen::Success);
    return factor.matrixL().solve(Eigen::MatrixXf::Identity(covariance.rows(), covariance.cols()));
}

} // namespace

void Forecast::suppose(Eigen::Index point) {
    const Eigen::ArrayXXf between = semivariances(distances(scaled_, scaled_.row(point)), ripples_);
    Eigen::VectorXf shared = covariance(between, to_anchor_, to_anchor_.row(point));
    shared.noalias() -= explained_ * explained_.row(point).transpose();
    shared.noalias() -= supposed_ * supposed_.row(point).transpose();
    shared /= std::sqrt(std::max(shared[point], 0.0F) + 2 * nugget * to_anchor_[point] + tiny);
    shared = shared.array().min(deviation_).max(-deviation_); // as it would be without rounding
    deviation_ = (deviation_.square() - shared.array().square()).max(0).sqrt();
    supposed_.conservativeResize(Eigen::NoChange, supposed_.cols() + 1);
    supposed_.rightCols<1>() = shared;
}

Process::Process(const Points& points, const Eigen::VectorXd& values, const Variogram& variogram)
    : level_(values.minCoeff(&anchor_)), origin_(points.row(anchor_)), lengths_(variogram.lengths),
      ripples_(static_cast<float>(variogram.ripples)), scaled_(scale(points)), distances_(distances(scaled_, scaled_)),
      white_(Eigen::VectorXf::Zero(points.rows())) {
    const Eigen::ArrayXXf between = semivariances(distances_, ripples_);
    to_anchor_ = between.col(anchor_);
    whitening_ = whitening(covariance(between, to_anchor_, to_anchor_));
    whitening_(anchor_, anchor_) = 0;

    const double range = values.maxCoeff() - level_;
    if (range == 0) return;
    white_.noalias() = whitening_ * ((values.array() - level_) / range).cast<float>().matrix();
    const float spread = white_.norm() / std::sqrt(static_cast<float>(values.size() - 1));
    white_ /= spread;
    amplitude_ = range * spread;
}

Eigen::MatrixXf Process::scale(const Points& points) const {
    return ((points.array().rowwise() - origin_).rowwise() / lengths_).cast<float>();
}

Forecast Process::forecast(const Points& points) const {
    Forecast forecast;
    forecast.scaled_ = scale(points);
    forecast.ripples_ = ripples_;
    const Eigen::ArrayXXf between = semivariances(distances(forecast.scaled_, scaled_), ripples_);
    forecast.to_anchor_ = between.col(anchor_);
    forecast.explained_.noalias() =
        covariance(between, forecast.to_anchor_, to_anchor_) * whitening_.transpose().triangularView<Eigen::Upper>();
    forecast.supposed_.resize(points.rows(), 0);
    forecast.mean_ = forecast.explained_ * white_;
    const Eigen::ArrayXf variance = 2 * forecast.to_anchor_ - forecast.explained_.rowwise().squaredNorm();
    forecast.deviation_ = variance.max(least_variance * forecast.to_anchor_.maxCoeff()).sqrt();
    return forecast;
}

Axes Process::likelihood_gradient() const {
    // Twice the derivative by each covariance, and then by each correlation, for which the anchor balances the rest.
    const Eigen::VectorXf weights = whitening_.transpose() * white_;
    Eigen::MatrixXf pull = weights * weights.transpose();
    pull.noalias() -= whitening_.transpose() * whitening_.triangularView<Eigen::Lower>();
    const Eigen::VectorXf sums = pull.rowwise().sum();
    pull.col(anchor_) = -sums;
    pull.row(anchor_) = -sums.transpose();

    const Eigen::ArrayXXf fine = (ripple_length + distances_).inverse();
    const float by_ripples = -ripples_ / 2 * (pull.array() * (distances_ * fine).square()).sum();

    // For each axis, the sum over pairs of pull * (x - x')^2 times the semivariance's slope over 2r.
    pull.array() *= (1 + distances_).inverse().cube() + ripples_ * ripple_length * fine.cube();
    const Eigen::MatrixXf spread = pull.rowwise().sum().asDiagonal() * scaled_ - pull * scaled_;
    Axes gradient(scaled_.cols() + 1);
    gradient << 2 * (scaled_.array() * spread.array()).colwise().sum().cast<double>(), by_ripples;
    return gradient;
}

} // namespace fovea::kriging
