// The rules by which DIRECT's variants choose the cells to split.
#pragma once

#include "numerics/partition/partition.hpp"

namespace fovea::partition {

enum class Selection {
    diagonal_hull, ///< Jones, Perttunen and Stuckman (1993): potentially optimal, by half the diagonal
    side_hull,     ///< Gablonsky and Kelley (2001): potentially optimal, by the longest side
    local_slope,   ///< SimpleDIRECT: the largest cell, and the two that their own slopes would take lowest
};

/// Chooses among the cells whose depth is under `max_depth`, and returns them lowest first. `least` is the least
/// value seen anywhere.
std::vector<std::size_t> select(const Partition& partition, Selection rule, int max_depth, double least);

} // namespace fovea::partition
