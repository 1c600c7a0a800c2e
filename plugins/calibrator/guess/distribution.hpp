#pragma once

#include <fovea/value.hpp>

namespace fovea::guess {

inline constexpr double infinity = std::numeric_limits<double>::infinity();

enum class Family { normal, logistic, student, exponential, weibull, gamma, log_normal };

/// A member of one of seven families. Everything is in logarithms, which far tails need.
struct Distribution {
    Family family = Family::normal;
    double location = 0; ///< of the logarithm, for a log-normal; 0 for the other positive families
    double scale = 1;
    double shape = 1; ///< of a Weibull or gamma; the degrees of freedom of a t

    double log_density(double x) const;
    /// Of the probability of a value above x, or of one below it.
    double log_tail(double x, bool upper) const;

    std::string name() const;
    Value to_value() const;
    static Distribution from_value(const Value& value);
};

} // namespace fovea::guess
