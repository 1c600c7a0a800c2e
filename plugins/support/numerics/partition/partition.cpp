#include "numerics/partition/partition.hpp"

#include <algorithm>
#include <array>
#include <cmath>
#include <numeric>
#include <utility>

namespace fovea::partition {
namespace {

constexpr auto side_after = [] {
    std::array<double, finest_depth + 2> sides{};
    double parts = 1;
    for (double& side : sides) {
        side = 1 / parts;
        parts *= 3;
    }
    return sides;
}();

int shape(const Cell& cell) {
    return std::accumulate(cell.cuts.begin(), cell.cuts.end(), 0);
}

std::vector<std::size_t> longest_axes(const Cell& cell) {
    const int depth = cell.depth();
    std::vector<std::size_t> axes;
    for (std::size_t axis = 0; axis < cell.cuts.size(); ++axis)
        if (std::cmp_equal(cell.cuts[axis], depth)) axes.push_back(axis);
    return axes;
}

} // namespace

int Cell::depth() const {
    return std::ranges::min(cuts);
}

double Cell::side(std::size_t axis) const {
    return side_after.at(cuts[axis]);
}

double Cell::longest_side() const {
    return side_after.at(depth());
}

double Cell::half_diagonal() const {
    double squares = 0;
    for (std::size_t axis = 0; axis < cuts.size(); ++axis) squares += side(axis) * side(axis);
    return std::sqrt(squares) / 2;
}

void Cell::append_samples(std::vector<double>& points) const {
    const double third = longest_side() / 3;
    for (const std::size_t axis : longest_axes(*this))
        for (const double step : {third, -third}) {
            points.insert(points.end(), centre.begin(), centre.end());
            points[points.size() - centre.size() + axis] += step;
        }
}

std::size_t Cell::sample_count() const {
    return 2 * longest_axes(*this).size();
}

Partition::Partition(Cell cube) : cells_{std::move(cube)} {
    file(0);
}

Cell Partition::cube(std::size_t dimensions) {
    return {std::vector(dimensions, 0.5), std::vector<std::uint8_t>(dimensions)};
}

std::vector<double> Partition::split(std::size_t index, std::span<const double> values) {
    Cell parent = cells_[index];
    const auto peers = shapes_.find(shape(parent));
    peers->second.erase({parent.value, index});
    if (peers->second.empty()) shapes_.erase(peers);

    const std::vector<std::size_t> axes = longest_axes(parent);
    std::vector<std::size_t> order(axes.size());
    std::iota(order.begin(), order.end(), 0);
    std::ranges::stable_sort(order, {}, [&](std::size_t i) { return std::min(values[2 * i], values[2 * i + 1]); });

    const double third = parent.longest_side() / 3;
    std::vector<double> gradient(parent.centre.size());
    parent.slope = 0;
    for (const std::size_t i : order) {
        ++parent.cuts[axes[i]];
        gradient[axes[i]] = (values[2 * i] - values[2 * i + 1]) / (2 * third);
        for (const std::size_t sample : {2 * i, 2 * i + 1}) {
            Cell child{parent.centre, parent.cuts, values[sample], std::abs(values[sample] - parent.value) / third};
            child.centre[axes[i]] += sample % 2 == 0 ? third : -third;
            parent.slope = std::max(parent.slope, child.slope);
            cells_.push_back(std::move(child));
            file(cells_.size() - 1);
        }
    }
    cells_[index] = std::move(parent);
    file(index);
    return gradient;
}

std::vector<std::size_t> Partition::lowest_of_each_shape() const {
    std::vector<std::size_t> lowest;
    lowest.reserve(shapes_.size());
    for (const auto& [cuts, peers] : shapes_) lowest.push_back(peers.begin()->second);
    return lowest;
}

void Partition::file(std::size_t index) {
    shapes_[shape(cells_[index])].emplace(cells_[index].value, index);
    if (cells_[index].value < best().value) best_ = index;
}

} // namespace fovea::partition
