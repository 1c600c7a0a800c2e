#include "tasks/home/familiarity.hpp"

#include "numerics/metrics/bootstrap.hpp"

#include <Eigen/Cholesky>

#include <numeric>

namespace fovea::home {
namespace {

using Matrix = Eigen::Matrix<double, Eigen::Dynamic, Eigen::Dynamic, Eigen::RowMajor>;

constexpr int fold_count = 10;
constexpr auto dimensions = static_cast<Eigen::Index>(trait_count);

Matrix covariance_about_zero(const std::vector<Appearance>& points) {
    Matrix sums = Matrix::Zero(dimensions, dimensions);
    for (const Appearance& point : points)
        for (Eigen::Index a = 0; a < dimensions; ++a)
            for (Eigen::Index b = 0; b < dimensions; ++b)
                sums(a, b) += point[a] * point[b] / static_cast<double>(points.size());
    return sums;
}

} // namespace

std::vector<int> folds_of(const Photographs& photographs) {
    std::map<int, int> fold_of;
    std::vector<int> folds;
    folds.reserve(photographs.size());
    for (const int patient : photographs.patients)
        folds.push_back(fold_of.try_emplace(patient, static_cast<int>(fold_of.size()) % fold_count).first->second);
    return folds;
}

Familiarity::Space::Space(const std::vector<Appearance>& appearances)
    : mean(trait_count), whitening(trait_count * trait_count), points(appearances) {
    for (const Appearance& each : appearances)
        for (std::size_t i = 0; i < trait_count; ++i) mean[i] += each[i] / static_cast<double>(appearances.size());
    for (Appearance& point : points) std::ranges::transform(point, mean, point.begin(), std::minus());

    Matrix covariance = covariance_about_zero(points);
    constexpr auto field = static_cast<Eigen::Index>(field_traits);
    covariance.topRightCorner(field, dimensions - field).setZero();
    covariance.bottomLeftCorner(dimensions - field, field).setZero();
    // Few photographs understate how the rarer combinations vary, and a difference of 1% is none.
    covariance.diagonal() = 1.03 * covariance.diagonal().array() + 0.01 * 0.01;
    Eigen::Map<Matrix>(whitening.data(), dimensions, dimensions) =
        covariance.llt().matrixL().solve(Matrix::Identity(dimensions, dimensions));
    std::ranges::transform(appearances, points.begin(), [&](const Appearance& each) { return whitened(each); });

    Appearance veiled = mean;
    std::ranges::transform(veiled, veil_direction(), veiled.begin(), std::plus());
    veil = whitened(veiled);
    for (const double length = std::sqrt(std::inner_product(veil.begin(), veil.end(), veil.begin(), 0.0));
         double& value : veil)
        value /= length;
}

double Familiarity::Space::haze(const Appearance& appearance) const {
    return std::inner_product(veil.begin(), veil.end(), whitened(appearance).begin(), 0.0);
}

Appearance Familiarity::Space::whitened(const Appearance& appearance) const {
    Appearance point(trait_count);
    for (std::size_t row = 0; row < trait_count; ++row)
        for (std::size_t i = 0; i <= row; ++i)
            point[row] += whitening[row * trait_count + i] * (appearance.at(i) - mean[i]);
    return point;
}

std::array<double, 2> Familiarity::Space::distances(const Appearance& appearance) const {
    constexpr std::size_t neighbours = 3;
    const Appearance point = whitened(appearance);
    std::array squares{std::vector<double>(points.size()), std::vector<double>(points.size())};
    for (std::size_t other = 0; other < points.size(); ++other)
        for (std::size_t i = 0; i < trait_count; ++i) {
            const double apart = point[i] - points[other][i];
            squares[i < field_traits ? 0 : 1][other] += apart * apart;
        }
    std::array<double, 2> distances{};
    for (std::size_t view = 0; view < squares.size(); ++view) {
        std::ranges::partial_sort(squares[view], squares[view].begin() + neighbours);
        for (std::size_t i = 0; i < neighbours; ++i) distances[view] += std::sqrt(squares[view][i]) / neighbours;
    }
    return distances;
}

Familiarity::Familiarity(const Photographs& home) : space_(home.appearances) {
    const std::vector<int> folds = folds_of(home);
    std::array<std::vector<double>, 2> distances;
    std::vector<Appearance> held_out;
    std::vector<double> haze_squares;
    for (int fold = 0; fold < fold_count; ++fold) {
        std::vector<Appearance> others;
        for (std::size_t i = 0; i < home.size(); ++i)
            if (folds[i] != fold) others.push_back(home.appearances[i]);
        const Space space(others);
        for (std::size_t i = 0; i < home.size(); ++i) {
            if (folds[i] != fold) continue;
            held_out.push_back(space.whitened(home.appearances[i]));
            haze_squares.push_back(std::pow(space.haze(home.appearances[i]), 2));
            const auto [by_field, by_rest] = space.distances(home.appearances[i]);
            distances[0].push_back(by_field);
            distances[1].push_back(by_rest);
        }
    }

    for (std::size_t view = 0; view < limits_.size(); ++view)
        limits_[view] = std::max(metrics::quantile(distances[view], 0.9), 1.0);
    std::vector<double> novelties(home.size());
    std::ranges::transform(distances[0], distances[1], novelties.begin(), [&](double by_field, double by_rest) {
        return std::max(by_field / limits_[0], by_rest / limits_[1]);
    });
    for (const double usual = std::max(metrics::quantile(novelties, 0.95), 1.0); double& limit : limits_)
        limit *= usual;

    haze_spread_ = std::max(std::sqrt(metrics::mean(haze_squares)), 0.5);
    const Matrix covariance = covariance_about_zero(held_out);
    mean_square_ = std::max(covariance.trace(), 1.0);
    degrees_of_freedom_ = std::max(std::pow(covariance.trace(), 2) / (covariance.squaredNorm() + 1e-12), 1.0);
}

double Familiarity::novelty(const Appearance& appearance) const {
    const auto [by_field, by_rest] = space_.distances(appearance);
    return std::max(by_field / limits_[0], by_rest / limits_[1]);
}

} // namespace fovea::home
