#include "samples.hpp"

#include <algorithm>
#include <string_view>
#include <tuple>

namespace fovea::kriging {
namespace {

/// A finer lattice would pass the precision of a double.
constexpr int finest_depth = 30;

std::size_t hash(const Axes& point) {
    return std::hash<std::string_view>()({reinterpret_cast<const char*>(point.data()), point.size() * sizeof(double)});
}

} // namespace

Samples::Samples(Eigen::Index dimensions, int depth)
    : dimensions_(dimensions), divisions_(2 * std::pow(3, std::min(depth, finest_depth))) {}

double Samples::standard_deviation() const {
    const Eigen::Map<const Eigen::ArrayXd> values(values_.data(), size());
    return std::sqrt((values - values.mean()).square().mean());
}

Axes Samples::snap(const Axes& point) const {
    return (point * divisions_).round().abs() / divisions_;
}

bool Samples::has(const Axes& point) const {
    return hashes_.contains(hash(snap(point)));
}

std::vector<double> Samples::add(const Points& points) {
    std::vector<double> added;
    for (const auto& row : points.rowwise()) {
        const Axes point = snap(row);
        if (hashes_.insert(hash(point)).second) added.insert(added.end(), point.begin(), point.end());
    }
    points_.insert(points_.end(), added.begin(), added.end());
    return added;
}

void Samples::record(std::span<const double> values) {
    values_.insert(values_.end(), values.begin(), values.end());
}

Neighbourhood Samples::around(const Box& box, const Axes& lengths, Eigen::Index count) const {
    const auto point = [&](Eigen::Index i) { return Eigen::Map<const Axes>(&points_[i * dimensions_], dimensions_); };
    const Axes rates = lengths.inverse();
    std::vector<std::tuple<double, double, Eigen::Index>> order(size());
    for (Eigen::Index i = 0; i < size(); ++i)
        order[i] = {((box.low - point(i)).max(point(i) - box.high).max(0) * rates).square().sum(), values_[i], i};
    count = std::min(count, size());
    std::ranges::partial_sort(order, order.begin() + count);

    Neighbourhood near{Points(count, dimensions_), Eigen::VectorXd(count)};
    for (Eigen::Index row = 0; row < count; ++row) {
        const auto& [distance, value, i] = order[row];
        near.points.row(row) = point(i);
        near.values[row] = value;
        if (distance == 0) ++near.inside;
    }
    return near;
}

} // namespace fovea::kriging
