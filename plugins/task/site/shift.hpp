#pragma once

#include "tasks/home/familiarity.hpp"

namespace fovea::site {

/// How the photographs of a clinic differ from those of home.
struct Shift {
    double auc = undefined;        ///< how well a linear rule tells the two apart, out of fold
    double distance = undefined;   ///< between their means, in home's standard deviations, less what chance would give
    double p = undefined;          ///< of so great a distance by chance
    double unfamiliar = undefined; ///< the share of the photographs
    double hazy = undefined;       ///< the share that are hazier than 93% of home's
    double p_hazy = undefined;

    /// It leaves a year of weekly tests a chance of 5% of any false alarm.
    static constexpr double level = 0.001;
    /// Two batches from one camera were seen to lie up to 2.1 apart, and two cameras at least 4.4.
    static constexpr double far = 2.5;

    /// A large clinic makes any difference significant, so it must also be large.
    bool is_far() const { return p < level && distance > far; }
    /// A fault in a part of the photographs moves their mean too little to tell it from another batch.
    bool is_hazy() const { return p_hazy < level && hazy > 0.2; }
    bool alarms() const { return is_far() || is_hazy(); }

    FOVEA_RECORD(Shift, auc, distance, p, unfamiliar, hazy, p_hazy)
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
