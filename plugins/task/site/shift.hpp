#pragma once

#include "tasks/home/familiarity.hpp"

namespace fovea::site {

/// How the photographs of a clinic differ from those of home.
struct Shift {
    double auc = undefined;        ///< how well a linear rule tells the two apart, out of fold
    double distance = undefined;   ///< between their means, in home's standard deviations, less what chance would give
    double p = undefined;          ///< of so great a distance by chance
    double unfamiliar = undefined; ///< the share of the photographs

    /// The level leaves a year of weekly tests a chance of 5% of any false alarm. A large clinic makes any difference
    /// significant, so it must also be large.
    bool alarms() const { return p < 0.001 && distance > 1; }

    FOVEA_RECORD(Shift, auc, distance, p, unfamiliar)
};

/// The test is Hotelling's (1931), with each patient counted once. It holds the clinic against whichever mixture of
/// home's healthy and diseased eyes is nearest, so that a sicker population is not taken for another camera.
class ShiftTest {
public:
    explicit ShiftTest(const home::Photographs& home);

    const home::Familiarity& familiarity() const { return familiarity_; }
    Shift of(const home::Photographs& clinic) const;

private:
    home::Photographs whitened(home::Photographs photographs) const;

    home::Familiarity familiarity_;
    home::Photographs home_; ///< whitened
};

} // namespace fovea::site
