#pragma once

#include "process.hpp"

#include <span>
#include <unordered_set>
#include <vector>

namespace fovea::kriging {

/// A box within the unit cube.
struct Box {
    Axes low;
    Axes high;
};

/// The samples in and around a box.
struct Neighbourhood {
    Points points; ///< those inside come first, the lowest of them first
    Eigen::VectorXd values;
    Eigen::Index inside = 0;
};

/// All that a search has evaluated. Its points lie on a lattice, so none is all but the same as another.
class Samples {
public:
    /// The lattice holds the centres and corners of the cells that `depth` trisections make.
    Samples(Eigen::Index dimensions, int depth);

    Eigen::Index size() const { return std::ssize(values_); }
    Eigen::Index dimensions() const { return dimensions_; }

    /// Of the values.
    double standard_deviation() const;

    /// Whether the nearest point of the lattice has been added.
    bool has(const Axes& point) const;
    /// Adds the nearest points of the lattice that are new, and returns those one after another.
    std::vector<double> add(const Points& points);
    /// Takes the values of the points added last.
    void record(std::span<const double> values);

    /// The `count` samples nearest to a box, or all if there are fewer, with each axis measured in its length.
    Neighbourhood around(const Box& box, const Axes& lengths, Eigen::Index count) const;

private:
    Axes snap(const Axes& point) const;

    Eigen::Index dimensions_;
    double divisions_;
    std::vector<double> points_;
    std::vector<double> values_;
    std::unordered_set<std::size_t> hashes_;
};

} // namespace fovea::kriging
