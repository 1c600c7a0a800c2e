#pragma once

#include "process.hpp"

namespace fovea::kriging {

/// Learns a variogram as samples come in.
///
/// It climbs the posterior density by resilient propagation (Riedmiller and Braun, 1993), which needs only the
/// gradient's signs, and so no rate that would have to suit every number of samples.
class VariogramFit {
public:
    explicit VariogramFit(Eigen::Index dimensions);

    Variogram variogram() const;
    /// Takes one step. The process must have been made with the present variogram.
    void adapt(const Process& process);

private:
    Axes logarithms_; ///< of each length, and last of the ripples
    Axes steps_;
    Axes last_gradient_;
};

} // namespace fovea::kriging
