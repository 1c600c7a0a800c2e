// Drives an optimizer plugin as a task does.
#pragma once

#include "tests/harness/harness.hpp"

#include <fovea/optimizer.hpp>

namespace searches {

using Point = std::vector<double>;
using Formula = std::function<double(const Point&)>;

struct History {
    std::vector<Point> points;
    std::vector<double> values;
    double best = fovea::undefined;
    double bound = fovea::undefined; ///< at the end
};

/// Runs the optimizer with these keys. With a `target` it stops at a value at or below it, or a bound above it.
History run(const std::string& keys, std::size_t dimensions, const Formula& formula, double target = fovea::undefined,
            std::uint64_t seed = 0);

/// A sum of random waves with a variance of 1, whose wavelengths are about `wavelength`.
Formula waves(std::size_t dimensions, double wavelength, std::uint64_t seed);

} // namespace searches
