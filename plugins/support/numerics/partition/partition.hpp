// The partition of the unit cube behind DIRECT (Jones, Perttunen and Stuckman, 1993) and its variants.
#pragma once

#include <cstddef>
#include <cstdint>
#include <map>
#include <set>
#include <span>
#include <vector>

namespace fovea::partition {

/// The deepest level whose thirds a double can still tell apart.
inline constexpr int finest_depth = 30;

/// A box, and the function's value at its centre. Its sides are of at most two lengths, one a third of the other.
struct Cell {
    std::vector<double> centre;
    std::vector<std::uint8_t> cuts; ///< how often each side has been trisected
    double value = 0;
    double slope = 0; ///< the steepest seen from its centre when it was made or last split

    /// How often its longest side has been trisected.
    int depth() const;
    double side(std::size_t axis) const;
    double longest_side() const;
    double half_diagonal() const;

    /// Appends the points that splitting it takes: the centre plus, then minus, a third of each longest side.
    void append_samples(std::vector<double>& points) const;
    std::size_t sample_count() const;
};

class Partition {
public:
    /// Starts with the whole cube as one cell.
    explicit Partition(Cell cube);

    /// The unit cube, whose value is still to be set.
    static Cell cube(std::size_t dimensions);

    /// Trisects a cell along its longest sides, lowest sample first, given the values at its samples. Returns the
    /// gradient of their least-squares plane, which for these symmetric samples is the central differences.
    std::vector<double> split(std::size_t index, std::span<const double> values);

    const std::vector<Cell>& cells() const { return cells_; }
    const Cell& best() const { return cells_[best_]; }
    /// The lowest cell of each shape, the largest first. Of equal values, the oldest cell counts as lower.
    std::vector<std::size_t> lowest_of_each_shape() const;

private:
    void file(std::size_t index);

    std::vector<Cell> cells_;
    /// By the total number of cuts, which fixes a cell's shape: each value, with its cell.
    std::map<int, std::set<std::pair<double, std::size_t>>> shapes_;
    std::size_t best_ = 0;
};

} // namespace fovea::partition
