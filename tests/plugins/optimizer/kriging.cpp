#include "plugins/optimizer/auto/proposals.hpp"
#include "plugins/optimizer/auto/variogram_fit.hpp"

#include <doctest/doctest.h>

#include <Eigen/LU>

using namespace fovea::kriging;
using Eigen::Index;
using Eigen::MatrixXd;
using Eigen::VectorXd;

namespace {

Points uniform(Index count, Index dimensions, fovea::Random& random) {
    Points points(count, dimensions);
    for (double& x : points.reshaped()) x = random.uniform();
    return points;
}

VectorXd ripples(const Points& points) {
    VectorXd values(points.rows());
    for (Index i = 0; i < points.rows(); ++i) values[i] = 40 + 3 * std::sin(9 * points(i, 0)) + points(i, 1);
    return values;
}

double semivariance(const Axes& a, const Axes& b, const Variogram& variogram) {
    const double r = std::sqrt(((a - b) / variogram.lengths).square().sum());
    const auto g = [](double x) { return x * x / ((1 + x) * (1 + x)); };
    return g(r) + variogram.ripples * g(r / Variogram::ripple_length);
}

/// Ordinary kriging as textbooks give it, with a Lagrange multiplier and in double precision.
struct Textbook {
    Textbook(const Points& points, Variogram given)
        : points(points), variogram(std::move(given)), count(points.rows()), values(VectorXd::Zero(count + 1)) {
        MatrixXd matrix = MatrixXd::Ones(count + 1, count + 1);
        for (Index i = 0; i < count; ++i) matrix.col(i) = column(points.row(i));
        matrix(count, count) = 0;
        system.compute(matrix);
        values.head(count) = ripples(points);
        variance = -values.dot(system.solve(values)) / static_cast<double>(count - 1);
    }

    VectorXd column(const Axes& x) const {
        VectorXd result = VectorXd::Ones(count + 1);
        for (Index i = 0; i < count; ++i) result[i] = semivariance(x, points.row(i), variogram);
        return result;
    }

    double mean(const Axes& x) const { return values.dot(system.solve(column(x))); }
    double standard_deviation(const Axes& x) const { return std::sqrt(column(x).dot(system.solve(column(x)))); }
    double likelihood() const {
        return -(static_cast<double>(count - 1) * std::log(variance) + std::log(std::abs(system.determinant()))) / 2;
    }

    Points points;
    Variogram variogram;
    Index count;
    VectorXd values;
    Eigen::PartialPivLU<MatrixXd> system;
    double variance;
};

struct Case {
    fovea::Random random{5};
    Points points = uniform(12, 2, random);
    Points probes = uniform(6, 2, random);
    Variogram variogram{Axes{{0.3, 0.8}}, 0.2};
    Process process{points, ripples(points), variogram};
};

Variogram fitted(const Points& points, const VectorXd& values) {
    VariogramFit fit(points.cols());
    for (int step = 0; step < 25; ++step) fit.adapt({points, values, fit.variogram()});
    return fit.variogram();
}

doctest::Approx about(double value) {
    return doctest::Approx(value).epsilon(2e-3);
}

} // namespace

TEST_CASE_FIXTURE(Case, "a forecast is that of textbook ordinary kriging") {
    const Textbook textbook(points, variogram);
    const Forecast forecast = process.forecast(probes);
    CHECK(process.value(1) - process.value(0) == about(std::sqrt(textbook.variance)));
    for (Index i = 0; i < probes.rows(); ++i) {
        CHECK(process.value(forecast.mean()[i]) - 40 == about(textbook.mean(probes.row(i)) - 40));
        CHECK(forecast.standard_deviation()[i] == about(textbook.standard_deviation(probes.row(i))));
    }
}

TEST_CASE_FIXTURE(Case, "supposing points leaves the standard deviation that sampling them would") {
    Forecast forecast = process.forecast(probes);
    forecast.suppose(0);
    forecast.suppose(1);
    Points more(points.rows() + 2, 2);
    more << points, probes.topRows(2);
    const Textbook textbook(more, variogram);
    for (Index i = 2; i < probes.rows(); ++i)
        CHECK(forecast.standard_deviation()[i] == about(textbook.standard_deviation(probes.row(i))));
}

TEST_CASE_FIXTURE(Case, "the likelihood's gradient agrees with finite differences") {
    constexpr double step = 1e-5;
    for (Index axis = 0; axis < 3; ++axis) {
        Variogram longer = variogram;
        (axis < 2 ? longer.lengths[axis] : longer.ripples) *= std::exp(step);
        const double rise = Textbook(points, longer).likelihood() - Textbook(points, variogram).likelihood();
        CHECK(process.likelihood_gradient()[axis] == about(rise / step));
    }
}

TEST_CASE_FIXTURE(Case, "samples that all but coincide leave the forecast finite and true to them") {
    Points crowd(points.rows() + 20, 2);
    Index lowest = 0;
    ripples(points).minCoeff(&lowest);
    crowd << points, (uniform(20, 2, random) * 1e-7).rowwise() + points.row(lowest);
    const Process crowded(crowd, ripples(crowd), variogram);
    const Forecast forecast = crowded.forecast(crowd);
    CHECK(crowded.likelihood_gradient().allFinite());
    for (Index i = 0; i < crowd.rows(); ++i)
        CHECK(std::abs(crowded.value(forecast.mean()[i]) - ripples(crowd)[i]) < 0.01);
}

TEST_CASE("the axis with ripples is given the shorter length") {
    fovea::Random random(2);
    const Points points = uniform(30, 2, random);
    const Axes lengths = fitted(points, ripples(points)).lengths;
    CHECK(lengths[1] > 4 * lengths[0]);
}

TEST_CASE("ripples on a trend are told from the trend alone") {
    fovea::Random random(2);
    const Points points = uniform(80, 2, random);
    const VectorXd trend = (2 * points).array().sin().rowwise().sum();
    const VectorXd fine = (150 * points).array().sin().rowwise().prod() / 10;
    CHECK(fitted(points, trend + fine).ripples > 5 * fitted(points, trend).ripples);
}

TEST_CASE("a neighbourhood has the samples inside, lowest first, and then the nearest") {
    Samples samples(1, 10);
    samples.add(VectorXd{{1.0, 0.0, 0.6, 0.25, 0.9}});
    samples.record(std::vector{-9.0, 2.0, 5.0, 1.0, -8.0});
    const Neighbourhood near = samples.around({Axes::Zero(1), Axes::Constant(1, 0.5)}, Axes::Ones(1), 3);
    CHECK(near.inside == 2);
    CHECK(near.values == VectorXd{{1.0, 2.0, 5.0}});
}

TEST_CASE("points that round to the same place on the lattice are added once") {
    Samples samples(1, 1);
    CHECK(samples.add(VectorXd{{0.49, 0.52, 0.99}}) == std::vector{0.5, 1.0});
    CHECK(samples.has(Axes::Constant(1, 0.95)));
    CHECK_FALSE(samples.has(Axes::Constant(1, 0.8)));
}
