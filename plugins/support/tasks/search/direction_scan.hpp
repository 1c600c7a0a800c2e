#pragma once

#include "tasks/search/periodic_axes.hpp"

#include <deque>

namespace fovea::pipeline {

/// Goes once around each periodic axis, where the perturbation is strongest. An optimizer looks hardest at the
/// corners, which show it one direction only, so its bound stands only together with this one.
///
/// It is a coordinate descent. Each line is sampled evenly, and then halved wherever a Lipschitz bound leaves room for
/// a margin of 0 (Piyavskii, 1972). Only if a line comes near 0 are the other axes searched through its lowest point.
class DirectionScan {
public:
    using Point = std::vector<double>;

    /// `start` is the lowest point of the unit cube so far.
    DirectionScan(std::span<const PeriodicAxis> periodic, Point start);

    /// The next round; none when it is finished.
    std::vector<Point> ask();
    void tell(std::span<const double> margins);
    /// The estimated lower bound along the lines that are finished.
    double bound() const { return bound_; }

private:
    /// Between two neighbouring samples of a line.
    struct Interval {
        double middle;
        double width;
        double bound;
    };

    const PeriodicAxis* periodic(std::size_t axis) const;
    void begin_line();
    std::vector<Interval> intervals() const;
    /// Asks for the middle of each interval that may hold a break, or else ends the line.
    void refine_line();
    void follow_up(std::size_t finished);

    std::span<const PeriodicAxis> periodic_;
    Point base_;                    ///< the lines pass through it
    std::deque<std::size_t> axes_;  ///< still to be searched; the first is the present line's
    std::vector<int> lines_begun_;  ///< along each axis
    std::map<double, double> line_; ///< the margin at each place
    std::vector<double> asked_;     ///< places
    double bound_ = std::numeric_limits<double>::infinity();
};

} // namespace fovea::pipeline
