#pragma once

#include <fovea/image.hpp>

#include <cstdint>

namespace fovea::lesion_finder {

/// Dark ones, such as haemorrhages, and then bright ones, such as exudates and drusen.
inline constexpr int kinds = 2;

/// Draws made-up lesions all over the image. Returns a plane for each kind, with its opacity at each pixel.
std::vector<float> draw_lesions(Image image, std::uint64_t seed);

} // namespace fovea::lesion_finder
