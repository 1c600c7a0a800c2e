// How a photograph looks, in numbers that follow the camera and the light far more than they follow disease.
#pragma once

#include <fovea/image.hpp>

#include <array>

namespace fovea::home {

/// One of the numbers. Those that a person can see have words for being lower and higher.
struct Trait {
    const char* aspect = nullptr; ///< field, light, colour or sharpness
    const char* lower = nullptr;
    const char* higher = nullptr;
};

inline constexpr std::size_t trait_count = 25;
/// So many come first, and describe the outline of the lit field.
inline constexpr std::size_t field_traits = 2;

extern const std::array<Trait, trait_count> traits;

/// The key under which the record of an image holds its appearance.
inline constexpr const char* appearance_key = "appearance";

using Appearance = std::vector<double>;

/// Of a photograph as fitted to a model, so that nothing counts which the model cannot see. Nearly all are ratios or
/// logarithms, so a difference of 0.01 is one of 1%.
Appearance appearance_of(ConstImage image);

/// The direction in which a veil, such as a cataract or a smeared lens, moves an appearance.
const Appearance& veil_direction();

} // namespace fovea::home
