#pragma once

#include "imaging/optics/words.hpp"

#include <fovea/perturbation.hpp>

#include <algorithm>

namespace fovea::optics {

/// One side of a box: the range that the config gave outright, or else `centre` give or take `reach`.
inline Parameter side(const char* name, const std::optional<Range>& given, double centre, double reach,
                      const char* unit = "") {
    const Range range = given.value_or(Range{centre - reach, centre + reach});
    return {name, range.low, range.high, unit};
}

/// How far any of these sides reaches from the value that changes nothing.
inline double reach_of(std::span<const Parameter> sides, double neutral) {
    double reach = 0;
    for (const Parameter& each : sides) reach = std::max({reach, neutral - each.low, each.high - neutral});
    return reach;
}

} // namespace fovea::optics
