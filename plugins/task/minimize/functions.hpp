// The test functions of Jones, Perttunen and Stuckman (1993), and the two that DIRECT-LSR was shown on.
#pragma once

#include <fovea/params.hpp>

#include <span>

namespace fovea::minimize {

struct Function {
    std::string name;
    std::vector<Range> box;
    double minimum;
    double (*formula)(std::span<const double> x);

    /// Where a point of the unit cube lies in the box.
    std::vector<double> place(std::span<const double> point) const;
    /// The value at a point of the unit cube.
    double operator()(std::span<const double> point) const { return formula(place(point)); }
    /// The usual test of success: within 0.01% of the minimum, or within 1e-4 if that is about 0.
    bool solved_by(double value) const;
};

std::vector<std::string> function_names();
Function function_named(const std::string& name);

} // namespace fovea::minimize
