// Written by fitting/fit.py, which says what the weights were fitted to.
#pragma once

#include "measures.hpp"

namespace fovea::gradability {

inline constexpr std::array<Rule, 10> rules{{
    {"no eye", -50.723, {.light = -0.7714, .red_over_green = 3.4566, .green_over_blue = 0.52627, .colour_spread = -9.7209, .bright_spot = 4.0284, .vessels = -2.1048, .vessel_spread = -3.9657, .fine_over_middle = 2.446, .middle_over_coarse = -1.0745, .fine_lines = 8.4877, .middle_lines = -6.1737, .dark_over_bright = -18.392, .green_texture = -0.9531, .red_texture = 0.45484, .red_over_green_texture = 2.6844}},
    {"no eye", 38.342, {.light = 0.10641, .red_over_green = -1.8743, .green_over_blue = -0.79507, .colour_spread = -1.9068, .bright_spot = -1.2058, .vessels = 2.7006, .vessel_spread = -6.4816, .fine_over_middle = 4.7291, .middle_over_coarse = 2.8576, .fine_lines = -26.45, .middle_lines = -23.38, .dark_over_bright = 0.77397, .green_texture = 2.7974, .red_texture = 1.6109, .red_over_green_texture = 0.22909}},
    {"no eye", 63.027, {.light = 8.863, .red_over_green = 1.7155, .green_over_blue = -4.0609, .colour_spread = -3.0521, .bright_spot = -24.357, .vessels = -2.8427, .vessel_spread = -1.8652, .fine_over_middle = -15.432, .middle_over_coarse = 0.87982, .fine_lines = 57.586, .middle_lines = -89.922, .dark_over_bright = 0.49992, .green_texture = 4.7406, .red_texture = 10.113, .red_over_green_texture = 3.5382}},
    {"no eye", -11.633, {.light = 6.0574, .red_over_green = 7.6515, .green_over_blue = 3.5585, .colour_spread = -0.58349, .bright_spot = -0.92967, .vessels = -1.5621, .vessel_spread = 23.257, .fine_over_middle = -9.5661, .middle_over_coarse = 3.5767, .fine_lines = 4.6333, .middle_lines = 32.97, .dark_over_bright = -18.501, .green_texture = -1.1421, .red_texture = 7.9974, .red_over_green_texture = 0.070587}},
    {"off centre", -7.1354, {.offset = 33.073}},
    {"dark", -14.546, {.light = -6.289, .dim_share = 4.4815}},
    {"dark", -6.2479, {.dim_share = 4.2647, .shadow = 24.234, .dark_centre = 17.22}},
    {"glare", -14.41, {.bright_share = 27.453, .bright_rim = 11.492, .pale_rim = 6.4776, .vessels = -0.9548}},
    {"blurred", -17.25, {.vessels = -2.7646, .middle_over_coarse = -3.2726}},
    {"blurred", 26.267, {.middle_over_coarse = -2.8209, .fine_lines = -135.3, .dark_over_bright = -32.155}},
}};

} // namespace fovea::gradability
