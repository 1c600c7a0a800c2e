#pragma once

#include "samples.hpp"
#include "variogram_fit.hpp"

#include <fovea/random.hpp>

#include <optional>

namespace fovea::kriging {

/// What a search is after.
struct Aim {
    std::optional<double> target; ///< a value to reach or to rule out; without one, the minimum
    double deviations = 0;        ///< how far below the forecast the bound lies
    bool decisive = false;        ///< a bound above the target would end the search
    bool closing = false;         ///< the budget is nearly spent, so refine the best rather than explore
};

/// A part of the cube with a process of its own, which keeps a fit cheap however many samples there are, and lets
/// roughness vary from place to place. Between surveys it holds only their conclusions.
class Cell {
public:
    /// The whole cube, not yet surveyed.
    Cell(Eigen::Index dimensions, Points first_round);

    /// Fits a process to the samples in and around the cell, and from it sets the bound, the acquisition and the next
    /// round. Returns false instead if the cell holds too many samples, and must be split.
    bool assess(const Samples& samples, const Aim& aim, Random& random);
    /// Cuts it through the middle of its samples, across the axis on which they spread over the most lengths, and
    /// returns the upper part. Both must be assessed anew.
    Cell split(const Samples& samples);

    const Box& box() const { return box_; }
    /// Of the cube, the share that lies outside.
    double outside() const { return 1 - (box_.high - box_.low).prod(); }
    /// The least value sampled inside; if there is none, the greatest around.
    double least() const { return least_; }
    double bound() const { return bound_; }
    /// Lower where a sample is more likely to serve the aim.
    double acquisition() const { return acquisition_; }
    /// Empty once the lattice has nothing more to offer here.
    const Points& next_round() const { return next_round_; }

private:
    Points candidates(const Neighbourhood& near, Random& random) const;
    void choose(const Points& candidates, const Process& process, const Samples& samples, const Aim& aim,
                Eigen::Index round_size);

    Box box_;
    VariogramFit fit_;
    Points leads_; ///< the best candidates so far, from which the next are bred
    Points next_round_;
    double least_ = 0;
    double bound_ = 0;
    double acquisition_ = 0;
};

} // namespace fovea::kriging
