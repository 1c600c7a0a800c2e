#include "tasks/search/effects.hpp"

#include <Eigen/Cholesky>

#include <algorithm>

namespace fovea::pipeline {

std::vector<double> axis_effects(std::span<const double> points, std::span<const double> values) {
    const Eigen::Index count = std::ssize(values);
    const Eigen::Index axes = count == 0 ? 0 : std::ssize(points) / count;
    if (axes == 0 || count < 2 * axes + 2) return {};

    // A slight ridge decides what the samples leave open, such as the curvature when they are all corners.
    Eigen::MatrixXd normal = 1e-3 * Eigen::MatrixXd::Identity(2 * axes + 1, 2 * axes + 1);
    Eigen::VectorXd moments = Eigen::VectorXd::Zero(2 * axes + 1);
    Eigen::VectorXd terms = Eigen::VectorXd::Ones(2 * axes + 1);
    for (Eigen::Index i = 0; i < count; ++i) {
        for (Eigen::Index axis = 0; axis < axes; ++axis) {
            terms[axis] = 2 * points[i * axes + axis] - 1;
            terms[axes + axis] = terms[axis] * terms[axis];
        }
        normal.noalias() += terms * terms.transpose();
        moments += terms * (values[i] - values[0]);
    }
    const Eigen::VectorXd fit = normal.llt().solve(moments);

    std::vector<double> effects(axes);
    for (Eigen::Index axis = 0; axis < axes; ++axis) {
        const double slope = std::abs(fit[axis]);
        const double bend = std::abs(fit[axes + axis]);
        // The range of b x + c x^2 over -1..1: end to end, unless the parabola turns in between.
        effects[axis] = slope >= 2 * bend ? 2 * slope : slope + bend + slope * slope / (4 * bend);
    }
    return effects;
}

} // namespace fovea::pipeline
