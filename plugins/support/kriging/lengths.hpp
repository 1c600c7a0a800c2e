#pragma once

#include "kriging/process.hpp"

namespace fovea::kriging {

/// How far along each axis a function keeps its course: a process's lengths, learned as samples come in.
///
/// They climb the posterior density by resilient propagation (Riedmiller and Braun, 1993), which needs only the
/// gradient's signs, and so no rate that would have to suit every number of samples.
class Lengths {
public:
    explicit Lengths(Eigen::Index dimensions);

    Axes values() const { return logarithms_.exp(); }
    /// Takes one step. The process must have been made with the present values.
    void adapt(const Process& process);

private:
    Axes logarithms_;
    Axes steps_;
    Axes last_gradient_;
};

} // namespace fovea::kriging
