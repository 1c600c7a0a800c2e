// Rows by sex, age band, camera or any other column, and whether the worst served group differs by more than chance.
#pragma once

#include "tasks/results/figure.hpp"

namespace fovea::results {

/// The rows that have one value in one column.
struct Stratum {
    std::string column;
    std::string value;
    Rows rows;
};

/// Column by column; within each, numbers and bands rise, and words follow.
std::vector<Stratum> strata_of(const Rows& rows);

/// `worst_strata` in a summary: for each column, and each of these shares that two of its strata have, the `stratum` in
/// which it is lowest, its `value`, that of the `others`, the `gap`, `p` and `p_holm`. Null if there is none.
///
/// The test is Fisher's exact one of that stratum against the others, one-sided and times the number of strata. Its
/// counts are divided by the design effect of the patients (Rao and Scott, 1992).
Value worst_strata(const Rows& rows, const Keys& shares);

/// A sentence on the gap that is least likely to be chance.
std::string clearest_gap(const Value& worst_strata);

} // namespace fovea::results
