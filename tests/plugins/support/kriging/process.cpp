#include "kriging/lengths.hpp"
#include "kriging/proposals.hpp"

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

double semivariance(const Axes& a, const Axes& b, const Axes& lengths) {
    const double r = std::sqrt(((a - b) / lengths).square().sum());
    return r * r / ((1 + r) * (1 + r));
}

/// Ordinary kriging as textbooks give it, with a Lagrange multiplier and in double precision.
struct Textbook {
    Textbook(const Points& points, Axes scales)
        : points(points), lengths(std::move(scales)), count(points.rows()), values(VectorXd::Zero(count + 1)) {
        MatrixXd matrix = MatrixXd::Ones(count + 1, count + 1);
        for (Index i = 0; i < count; ++i) matrix.col(i) = column(points.row(i));
        matrix(count, count) = 0;
        system.compute(matrix);
        values.head(count) = ripples(points);
        variance = -values.dot(system.solve(values)) / static_cast<double>(count - 1);
    }

    VectorXd column(const Axes& x) const {
        VectorXd result = VectorXd::Ones(count + 1);
        for (Index i = 0; i < count; ++i) result[i] = semivariance(x, points.row(i), lengths);
        return result;
    }

    double mean(const Axes& x) const { return values.dot(system.solve(column(x))); }
    double doubt(const Axes& x) const { return std::sqrt(column(x).dot(system.solve(column(x)))); }
    double likelihood() const {
        return -(static_cast<double>(count - 1) * std::log(variance) + std::log(std::abs(system.determinant()))) / 2;
    }

    Points points;
    Axes lengths;
    Index count;
    VectorXd values;
    Eigen::PartialPivLU<MatrixXd> system;
    double variance;
};

struct Case {
    fovea::Random random{5};
    Points points = uniform(12, 2, random);
    Points probes = uniform(6, 2, random);
    Axes lengths{{0.3, 0.8}};
    Process process{points, ripples(points), lengths};
};

doctest::Approx about(double value) {
    return doctest::Approx(value).epsilon(2e-3);
}

} // namespace

TEST_CASE_FIXTURE(Case, "a forecast is that of textbook ordinary kriging") {
    const Textbook textbook(points, lengths);
    const Forecast forecast = process.forecast(probes);
    CHECK(process.value(1) - process.value(0) == about(std::sqrt(textbook.variance)));
    for (Index i = 0; i < probes.rows(); ++i) {
        CHECK(process.value(forecast.mean()[i]) - 40 == about(textbook.mean(probes.row(i)) - 40));
        CHECK(forecast.doubt()[i] == about(textbook.doubt(probes.row(i))));
    }
}

TEST_CASE_FIXTURE(Case, "supposing points leaves the doubt that sampling them would") {
    Forecast forecast = process.forecast(probes);
    forecast.suppose(0);
    forecast.suppose(1);
    Points more(points.rows() + 2, 2);
    more << points, probes.topRows(2);
    const Textbook textbook(more, lengths);
    for (Index i = 2; i < probes.rows(); ++i) CHECK(forecast.doubt()[i] == about(textbook.doubt(probes.row(i))));
}

TEST_CASE_FIXTURE(Case, "the likelihood's gradient agrees with finite differences") {
    constexpr double step = 1e-5;
    for (Index axis = 0; axis < 2; ++axis) {
        Axes longer = lengths;
        longer[axis] *= std::exp(step);
        const double rise = Textbook(points, longer).likelihood() - Textbook(points, lengths).likelihood();
        CHECK(process.likelihood_gradient()[axis] == about(rise / step));
    }
}

TEST_CASE_FIXTURE(Case, "samples that all but coincide leave the forecast finite and true to them") {
    Points crowd(points.rows() + 20, 2);
    Index lowest = 0;
    ripples(points).minCoeff(&lowest);
    crowd << points, (uniform(20, 2, random) * 1e-7).rowwise() + points.row(lowest);
    const Process crowded(crowd, ripples(crowd), lengths);
    const Forecast forecast = crowded.forecast(crowd);
    CHECK(crowded.likelihood_gradient().allFinite());
    for (Index i = 0; i < crowd.rows(); ++i)
        CHECK(std::abs(crowded.value(forecast.mean()[i]) - ripples(crowd)[i]) < 0.01);
}

TEST_CASE("the axis with ripples is given the shorter length") {
    fovea::Random random(2);
    const Points points = uniform(30, 2, random);
    Lengths lengths(2);
    for (int step = 0; step < 15; ++step) lengths.adapt({points, ripples(points), lengths.values()});
    CHECK(lengths.values()[1] > 4 * lengths.values()[0]);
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
