#pragma once

#include "tasks/home/home.hpp"

namespace fovea::home {

/// Tells how far photographs lie from home, in units of how much home's own differ.
class Familiarity {
public:
    explicit Familiarity(const Photographs& home);

    /// The mean distance to the three nearest photographs of home, by the field or by the rest, whichever is more
    /// unusual. It is above 1 for one in twenty of home's own, when their patient is held out.
    double novelty(const Appearance& appearance) const;
    bool knows(const Appearance& appearance) const { return novelty(appearance) <= 1; }

    /// How far it lies from home the way that haze moves a photograph, in standard deviations of home's own.
    double haze(const Appearance& appearance) const { return space_.haze(appearance) / haze_spread_; }

    /// In coordinates in which home's photographs have a covariance of about 1.
    Appearance whitened(const Appearance& appearance) const { return space_.whitened(appearance); }
    /// The squared distance of a new photograph of home from the mean of home has this mean, and varies as a
    /// chi-squared variable with these degrees of freedom (Satterthwaite, 1946).
    double mean_square() const { return mean_square_; }
    double degrees_of_freedom() const { return degrees_of_freedom_; }

private:
    struct Space {
        explicit Space(const std::vector<Appearance>& appearances);
        Appearance whitened(const Appearance& appearance) const;
        double haze(const Appearance& appearance) const;
        /// By the field, and by the rest.
        std::array<double, 2> distances(const Appearance& appearance) const;

        Appearance mean;
        std::vector<double> whitening; ///< row by row
        std::vector<Appearance> points;
        Appearance veil; ///< whitened, and of length 1
    };

    Space space_;
    std::array<double, 2> limits_{};
    double haze_spread_ = 1;
    double mean_square_ = 0;
    double degrees_of_freedom_ = 0;
};

/// A fold of ten for each photograph, with a patient's in the same.
std::vector<int> folds_of(const Photographs& photographs);

} // namespace fovea::home
