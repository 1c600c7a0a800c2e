#include "kriging/process.hpp"

#include <Eigen/Cholesky>

namespace fovea::kriging {
namespace {

/// The share by which each variance is raised, which keeps the covariance positive definite in single precision.
constexpr float nugget = 2e-5F;
/// The least variance, as a share of the greatest. Next to the anchor, less than this is lost in rounding.
constexpr float least_variance = 1e-8F;
constexpr float tiny = 1e-30F;

/// r / (1 + r) from each of `rows` to each of `columns`.
Eigen::ArrayXXf separation(const Eigen::MatrixXf& rows, const Eigen::MatrixXf& columns) {
    Eigen::ArrayXXf r = Eigen::ArrayXXf::Zero(rows.rows(), columns.rows());
    for (Eigen::Index j = 0; j < columns.rows(); ++j)
        for (Eigen::Index axis = 0; axis < rows.cols(); ++axis)
            r.col(j) += (rows.col(axis).array() - columns(j, axis)).square();
    r = r.sqrt();
    r /= 1 + r;
    return r;
}

/// The covariance of differences from the anchor, given the semivariances to it.
Eigen::MatrixXf covariance(const Eigen::ArrayXXf& separation, const Eigen::VectorXf& rows_to_anchor,
                           const Eigen::VectorXf& columns_to_anchor) {
    Eigen::MatrixXf result(separation.rows(), separation.cols());
    for (Eigen::Index column = 0; column < result.cols(); ++column)
        result.col(column) = rows_to_anchor.array() - separation.col(column).square() + columns_to_anchor[column];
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
    Eigen::VectorXf shared = covariance(separation(scaled_, scaled_.row(point)), to_anchor_, to_anchor_.row(point));
    shared.noalias() -= explained_ * explained_.row(point).transpose();
    shared.noalias() -= supposed_ * supposed_.row(point).transpose();
    shared /= std::sqrt(std::max(shared[point], 0.0F) + 2 * nugget * to_anchor_[point] + tiny);
    shared = shared.array().min(doubt_).max(-doubt_); // as it would be without rounding
    doubt_ = (doubt_.square() - shared.array().square()).max(0).sqrt();
    supposed_.conservativeResize(Eigen::NoChange, supposed_.cols() + 1);
    supposed_.rightCols<1>() = shared;
}

Process::Process(const Points& points, const Eigen::VectorXd& values, Axes lengths)
    : level_(values.minCoeff(&anchor_)), origin_(points.row(anchor_)), lengths_(std::move(lengths)),
      scaled_(scale(points)), separation_(separation(scaled_, scaled_)), white_(Eigen::VectorXf::Zero(points.rows())) {
    const Eigen::VectorXf to_anchor = separation_.col(anchor_).square();
    whitening_ = whitening(covariance(separation_, to_anchor, to_anchor));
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
    const Eigen::ArrayXXf apart = separation(forecast.scaled_, scaled_);
    forecast.to_anchor_ = apart.col(anchor_).square();
    forecast.explained_.noalias() = covariance(apart, forecast.to_anchor_, separation_.col(anchor_).square()) *
                                    whitening_.transpose().triangularView<Eigen::Upper>();
    forecast.supposed_.resize(points.rows(), 0);
    forecast.mean_ = forecast.explained_ * white_;
    const Eigen::ArrayXf variance = 2 * forecast.to_anchor_ - forecast.explained_.rowwise().squaredNorm();
    forecast.doubt_ = variance.max(least_variance * forecast.to_anchor_.maxCoeff()).sqrt();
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

    // For each axis, the sum over pairs of pull * (x - x')^2 / (1 + r)^3.
    pull.array() *= (1 - separation_).cube();
    const Eigen::MatrixXf spread = pull.rowwise().sum().asDiagonal() * scaled_ - pull * scaled_;
    return 2 * (scaled_.array() * spread.array()).colwise().sum().cast<double>();
}

} // namespace fovea::kriging
