#include "numerics/partition/corners.hpp"

#include <algorithm>

namespace fovea::partition {

std::vector<double> lowest_corners(std::span<const double> gradient, std::size_t count) {
    struct Corner {
        double height = 0;
        std::vector<double> point;
    };

    // A plane is a sum over the axes, so each of the lowest corners extends one of the lowest on the axes before.
    std::vector<Corner> lowest(1);
    for (const double slope : gradient) {
        std::vector<Corner> longer;
        for (const Corner& corner : lowest)
            for (const double end : {0.0, 1.0}) {
                longer.push_back({corner.height + slope * end, corner.point});
                longer.back().point.push_back(end);
            }
        std::ranges::stable_sort(longer, {}, &Corner::height);
        longer.resize(std::min(count, longer.size()));
        lowest = std::move(longer);
    }

    std::vector<double> points;
    for (const Corner& corner : lowest) points.insert(points.end(), corner.point.begin(), corner.point.end());
    return points;
}

} // namespace fovea::partition
