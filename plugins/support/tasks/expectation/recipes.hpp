// The ways in which another pipeline may have prepared a photograph.
#pragma once

#include "tasks/pipeline/setup.hpp"

#include <array>

namespace fovea::expectation {

struct Recipe {
    using Rgb = std::array<double, 3>;

    /// The run's own.
    explicit Recipe(const pipeline::Setup& setup);

    imaging::Fit fit;
    Rgb mean;
    Rgb std;
    bool exif;
    bool reversed = false; ///< B, G, R
};

/// Those that differ from `from` in one step of the preparation, the simpler changes first. The run's `own` values
/// are among them, so that a search can undo a change.
std::vector<Recipe> neighbours(const Recipe& from, const Recipe& own);

/// Writes the pixels that the model's `own` normalisation turns into what `other` would give it.
void renormalise(ConstImage in, const Recipe& own, const Recipe& other, Image out);

/// What differs and what to set, to follow "This suggests".
std::string advice_for(const Recipe& other, const Recipe& own);

} // namespace fovea::expectation
