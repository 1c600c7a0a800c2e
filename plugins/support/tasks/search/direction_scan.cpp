#include "tasks/search/direction_scan.hpp"

#include <algorithm>
#include <ranges>

namespace fovea::pipeline {
namespace {

/// The first intervals of a line: 30 degrees each for a whole turn.
constexpr int periodic_intervals = 12;
constexpr int other_intervals = 2;
constexpr int most_halvings = 3;
constexpr int most_lines_an_axis = 2;
/// The Lipschitz constant, as a multiple of the steepest slope between two samples.
constexpr double slope_allowance = 2;
/// A line is near 0 if its lowest margin is less than this multiple of its range.
constexpr double near_zero = 2;

} // namespace

DirectionScan::DirectionScan(std::span<const PeriodicAxis> periodic, Point start)
    : periodic_(periodic), base_(std::move(start)), lines_begun_(base_.size()) {
    for (const PeriodicAxis& each : periodic) axes_.push_back(each.axis);
}

std::vector<DirectionScan::Point> DirectionScan::ask() {
    asked_.clear();
    while (asked_.empty() && !axes_.empty()) {
        if (line_.empty()) begin_line();
        else refine_line();
    }
    std::vector<Point> round(asked_.size(), base_);
    for (std::size_t i = 0; i < round.size(); ++i) round[i][axes_.front()] = asked_[i];
    return round;
}

void DirectionScan::tell(std::span<const double> margins) {
    for (std::size_t i = 0; i < margins.size(); ++i) line_[asked_[i]] = margins[i];
}

const PeriodicAxis* DirectionScan::periodic(std::size_t axis) const {
    const auto found = std::ranges::find(periodic_, axis, &PeriodicAxis::axis);
    return found == periodic_.end() ? nullptr : &*found;
}

void DirectionScan::begin_line() {
    const PeriodicAxis* turn = periodic(axes_.front());
    if (++lines_begun_[axes_.front()] == 1 && turn != nullptr)
        for (const auto& [axis, end] : turn->strongest_at) base_[axis] = end;
    const int count = turn != nullptr ? periodic_intervals : other_intervals;
    for (int i = 0; i <= count; ++i) asked_.push_back(static_cast<double>(i) / count);
}

std::vector<DirectionScan::Interval> DirectionScan::intervals() const {
    std::vector<Interval> all;
    double steepest = 0;
    for (auto right = line_.begin(), left = right++; right != line_.end(); left = right++) {
        const double width = right->first - left->first;
        steepest = std::max(steepest, std::abs(right->second - left->second) / width);
        all.push_back({left->first + width / 2, width, (left->second + right->second) / 2});
    }
    for (Interval& each : all) each.bound -= slope_allowance * steepest * each.width / 2;
    return all;
}

void DirectionScan::refine_line() {
    const std::size_t axis = axes_.front();
    const int first_count = periodic(axis) != nullptr ? periodic_intervals : other_intervals;
    const double finest = std::ldexp(1.0 / first_count, -most_halvings);
    std::vector<Interval> all = intervals();
    std::ranges::stable_sort(all, {}, &Interval::bound);
    for (const Interval& each : all)
        if (each.bound <= 0 && each.width > 1.5 * finest) asked_.push_back(each.middle);
    if (!asked_.empty()) return;

    bound_ = std::min(bound_, all.front().bound);
    axes_.pop_front();
    follow_up(axis);
    line_.clear();
}

void DirectionScan::follow_up(std::size_t finished) {
    const auto [lowest, highest] = std::ranges::minmax_element(line_, {}, [](const auto& each) { return each.second; });
    const bool moved = std::exchange(base_[finished], lowest->first) != lowest->first;
    if (lowest->second >= near_zero * (highest->second - lowest->second)) return;
    for (std::size_t axis = 0; axis < base_.size(); ++axis) {
        const bool wanted =
            periodic(finished) != nullptr ? moved || lines_begun_[axis] == 0 : moved && periodic(axis) != nullptr;
        const bool open = axis != finished && lines_begun_[axis] < most_lines_an_axis;
        if (wanted && open && std::ranges::count(axes_, axis) == 0) axes_.push_back(axis);
    }
}

} // namespace fovea::pipeline
