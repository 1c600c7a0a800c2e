#pragma once

#include <fovea/perturbation.hpp>

namespace fovea::optics {

/// One side of a box: the range that the config gave outright, or else `centre` give or take `reach`.
inline Parameter side(const char* name, const std::optional<Range>& given, double centre, double reach,
                      const char* unit = "") {
    const Range range = given.value_or(Range{centre - reach, centre + reach});
    return {name, range.low, range.high, unit};
}

} // namespace fovea::optics
