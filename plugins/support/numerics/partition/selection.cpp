#include "numerics/partition/selection.hpp"

#include <algorithm>
#include <cmath>
#include <limits>

namespace fovea::partition {
namespace {

/// Jones's epsilon: a cell must promise to improve on the least value by this share of it.
constexpr double least_gain = 1e-4;

struct Candidate {
    std::size_t index;
    double size;
    double value;
};

/// The lowest cell of each size, the largest first.
std::vector<Candidate> candidates(const Partition& partition, Selection rule, int max_depth) {
    std::vector<Candidate> lowest;
    for (const std::size_t index : partition.lowest_of_each_shape()) {
        const Cell& cell = partition.cells()[index];
        if (cell.depth() >= max_depth) break;
        const double size = rule == Selection::diagonal_hull ? cell.half_diagonal() : cell.longest_side();
        if (lowest.empty() || size < lowest.back().size) lowest.push_back({index, size, cell.value});
        else if (cell.value < lowest.back().value) lowest.back() = {index, size, cell.value};
    }
    return lowest;
}

/// Whether some slope makes this cell's lower bound the least of all, and lower than `goal`.
bool potentially_optimal(const Candidate& cell, const std::vector<Candidate>& all, double goal) {
    double gentlest = 0;
    double steepest = std::numeric_limits<double>::infinity();
    for (const Candidate& other : all) {
        if (other.index == cell.index) continue;
        const double slope = (other.value - cell.value) / (other.size - cell.size);
        if (other.size > cell.size) steepest = std::min(steepest, slope);
        else gentlest = std::max(gentlest, slope);
    }
    return steepest > 0 && gentlest <= steepest && cell.value - steepest * cell.size <= goal;
}

std::vector<std::size_t> by_local_slope(const Partition& partition, std::size_t largest, int max_depth) {
    std::vector<std::pair<double, std::size_t>> reach;
    for (std::size_t index = 0; index < partition.cells().size(); ++index) {
        const Cell& cell = partition.cells()[index];
        if (cell.depth() < max_depth) reach.emplace_back(cell.value - cell.longest_side() * cell.slope, index);
    }
    std::vector<std::pair<double, std::size_t>> lowest(std::min<std::size_t>(2, reach.size()));
    std::ranges::partial_sort_copy(reach, lowest);
    std::vector<std::size_t> chosen{largest};
    for (const auto& [value, index] : lowest)
        if (index != largest) chosen.push_back(index);
    return chosen;
}

} // namespace

std::vector<std::size_t> select(const Partition& partition, Selection rule, int max_depth, double least) {
    max_depth = std::min(max_depth, finest_depth);
    const std::vector<Candidate> lowest = candidates(partition, rule, max_depth);
    if (lowest.empty()) return {};

    std::vector<std::size_t> chosen;
    if (rule == Selection::local_slope) chosen = by_local_slope(partition, lowest.front().index, max_depth);
    else
        for (const Candidate& cell : lowest)
            if (potentially_optimal(cell, lowest, least - least_gain * std::abs(least))) chosen.push_back(cell.index);
    std::ranges::stable_sort(chosen, {}, [&](std::size_t index) { return partition.cells()[index].value; });
    return chosen;
}

} // namespace fovea::partition
