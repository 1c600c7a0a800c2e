#include "numerics/partition/direct.hpp"

#include "numerics/partition/corners.hpp"

#include <algorithm>
#include <numeric>

namespace fovea::partition {
namespace {

/// The slope is underestimated for longer in more dimensions.
std::int64_t usual_floor(std::size_t dimensions) {
    return static_cast<std::int64_t>(std::max(40 * dimensions, 14 * dimensions * dimensions));
}

/// Every corner up to six dimensions; beyond, those that the first plane puts lowest.
constexpr std::size_t most_corners = 64;

} // namespace

Direct::Direct(std::size_t dimensions, Variant variant, const DirectOptions& options)
    : dimensions_(dimensions), variant_(variant), max_depth_(options.max_depth),
      min_queries_(options.min_queries.value_or(usual_floor(dimensions))) {}

std::vector<double> Direct::ask() {
    chosen_.clear();
    if (!corners_.empty()) return std::exchange(corners_, {});

    std::vector<double> points;
    if (partition_) {
        chosen_ = select(*partition_, variant_.selection, max_depth_, least_);
        for (const std::size_t index : chosen_) partition_->cells()[index].append_samples(points);
    } else {
        // The cube is always split, so its centre and its samples share the first round.
        const Cell cube = Partition::cube(dimensions_);
        points = cube.centre;
        cube.append_samples(points);
        chosen_ = {0};
    }
    return points;
}

void Direct::tell(std::span<const double> values) {
    queries_ += std::ssize(values);
    for (const double value : values) least_ = std::fmin(least_, value);
    if (!partition_) {
        Cell cube = Partition::cube(dimensions_);
        cube.value = values.front();
        partition_.emplace(std::move(cube));
        values = values.subspan(1);
    }
    for (const std::size_t index : chosen_) {
        const std::size_t count = partition_->cells()[index].sample_count();
        split(index, values.first(count));
        values = values.subspan(count);
    }
}

void Direct::split(std::size_t index, std::span<const double> values) {
    const bool first = partition_->cells().size() == 1;
    const std::vector<double> gradient = partition_->split(index, values);
    const double squares = std::inner_product(gradient.begin(), gradient.end(), gradient.begin(), 0.0);
    steepest_plane_ = std::max(steepest_plane_, std::sqrt(squares));
    steepest_slope_ = std::max(steepest_slope_, partition_->cells()[index].slope);
    if (first && variant_.corners) corners_ = lowest_corners(gradient, most_corners);
}

double Direct::bound() const {
    if (variant_.bound == Bound::none || !partition_ || queries_ < min_queries_ || !corners_.empty()) return undefined;

    const auto reach = [&](const Cell& cell) { return cell.value - steepest_plane_ * cell.half_diagonal(); };
    const Cell& best = partition_->best();
    double bound = reach(best);
    if (variant_.bound == Bound::all_cells) {
        for (const std::size_t index : partition_->lowest_of_each_shape())
            bound = std::min(bound, reach(partition_->cells()[index]));
    } else if (variant_.bound == Bound::slope) {
        bound = best.value;
        for (std::size_t axis = 0; axis < dimensions_; ++axis) bound -= steepest_slope_ * best.side(axis) / 2;
    }
    return std::min(bound, least_);
}

std::vector<Region> Direct::cells() const {
    std::vector<Region> regions;
    if (!partition_) return regions;
    for (const Cell& cell : partition_->cells()) {
        Region& region = regions.emplace_back(Region{cell.centre, cell.centre});
        for (std::size_t axis = 0; axis < dimensions_; ++axis) {
            region.low[axis] = std::max(0.0, region.low[axis] - cell.side(axis) / 2);
            region.high[axis] = std::min(1.0, region.high[axis] + cell.side(axis) / 2);
        }
    }
    return regions;
}

} // namespace fovea::partition
