#include "proposals.hpp"

#include <Eigen/Cholesky>

#include <algorithm>
#include <numeric>

namespace fovea::kriging {
namespace {

/// Every corner up to three dimensions, and two for each dimension beyond.
Points opposite_corners(Eigen::Index dimensions, Random& random) {
    Points corners(dimensions <= 3 ? Eigen::Index{1} << dimensions : 2 * dimensions, dimensions);
    for (Eigen::Index row = 0; row < corners.rows();) {
        for (double& end : corners.row(row)) end = static_cast<double>(random.below(2));
        if ((corners.topRows(row).rowwise() - corners.row(row)).rowwise().squaredNorm().cwiseEqual(0).any()) continue;
        corners.row(row + 1) = 1 - corners.row(row).array();
        row += 2;
    }
    return corners;
}

/// Its points are jittered, or a function that repeats across the box, as the blur's does, could hide between them.
Points latin_hypercube(Eigen::Index dimensions, Eigen::Index count, Random& random) {
    Points points(count, dimensions);
    std::vector<double> strata(count);
    std::iota(strata.begin(), strata.end(), 0);
    for (auto axis : points.colwise()) {
        random.shuffle(strata);
        for (Eigen::Index row = 0; row < count; ++row)
            axis[row] = (strata[row] + random.uniform(0.25, 0.75)) / static_cast<double>(count);
    }
    return points;
}

} // namespace

Points first_design(Eigen::Index dimensions, Random& random) {
    const Points corners = opposite_corners(dimensions, random);
    const Points interior = latin_hypercube(dimensions, 9 + dimensions, random);
    Points design(corners.rows() + interior.rows() + 1, dimensions);
    design << corners, interior, Points::Constant(1, dimensions, 0.5);
    return design;
}

Axes downhill_corner(const Box& box, const Neighbourhood& near) {
    const Points centred = near.points.rowwise() - near.points.colwise().mean();
    const Eigen::MatrixXd moments = centred.transpose().lazyProduct(centred);
    const Eigen::VectorXd slopes = moments.ldlt().solve(centred.transpose().lazyProduct(near.values).eval());
    return (slopes.transpose().array() > 0).select(box.low, box.high);
}

Points scatter(const Box& box, Eigen::Index count, Random& random) {
    // In the middle of its range a parameter mostly does nothing. An image that is not turned stays aligned with a
    // network's strides, and its margin swings more widely.
    constexpr double on_middle = 0.08;
    Points points(count, box.low.size());
    for (auto point : points.rowwise()) {
        const double on_faces = random.uniform(0.1, 1);
        for (Eigen::Index axis = 0; axis < point.size(); ++axis) {
            const bool at_zero = box.low[axis] == 0;
            const bool at_one = box.high[axis] == 1;
            point[axis] = random.uniform(box.low[axis], box.high[axis]);
            const bool on_face = random.uniform() < on_faces;
            if (random.uniform() < on_middle) point[axis] = std::clamp(0.5, box.low[axis], box.high[axis]);
            else if (on_face && at_zero && at_one) point[axis] = std::round(point[axis]);
            else if (on_face && (at_zero || at_one)) point[axis] = at_one ? 1 : 0;
        }
    }
    return points;
}

Points mutate(const Box& box, const Points& parents, Eigen::Index count, Random& random) {
    Points points(count, box.low.size());
    const double share_moved = std::min(0.4, 2.0 / static_cast<double>(points.cols()));
    for (auto point : points.rowwise()) {
        point = parents.row(static_cast<Eigen::Index>(random.below(parents.rows())));
        const double reach = 1.2 * std::exp(random.uniform(-3, 0));
        const auto always_moved = static_cast<Eigen::Index>(random.below(point.size()));
        for (Eigen::Index axis = 0; axis < point.size(); ++axis) {
            if (axis == always_moved || random.uniform() < share_moved) {
                const double step = random.uniform();
                point[axis] += reach * (step - random.uniform()) * (box.high[axis] - box.low[axis]);
            }
            point[axis] = std::clamp(point[axis], box.low[axis], box.high[axis]);
        }
    }
    return points;
}

} // namespace fovea::kriging
