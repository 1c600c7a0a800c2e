// Written by fitting/fit.py, which says what the weights were fitted to.
#pragma once

#include "measures.hpp"

namespace fovea::gradability {

inline constexpr std::array<Rule, 10> rules{{
    {"no eye", -51.289, {.light = -0.81484, .red_over_green = 3.5155, .green_over_blue = 0.52618, .colour_spread = -9.689, .bright_spot = 4.1838, .vessels = -2.0967, .vessel_spread = -3.713, .fine_over_middle = 2.4912, .middle_over_coarse = -1.009, .fine_lines = 8.6102, .middle_lines = -5.766, .dark_over_bright = -18.522, .green_texture = -0.9638, .red_texture = 0.38072, .red_over_green_texture = 2.8812}},
    {"no eye", 39.925, {.light = 0.70909, .red_over_green = -1.5095, .green_over_blue = -1.2369, .colour_spread = -1.953, .bright_spot = 0.81431, .vessels = 2.7453, .vessel_spread = -5.8367, .fine_over_middle = 5.9986, .middle_over_coarse = 3.1659, .fine_lines = -26.626, .middle_lines = -21.592, .dark_over_bright = 0.93675, .green_texture = 2.6856, .red_texture = 2.1256, .red_over_green_texture = 0.0016535}},
    {"no eye", 63.076, {.light = 8.8898, .red_over_green = 1.698, .green_over_blue = -4.0711, .colour_spread = -2.9813, .bright_spot = -24.287, .vessels = -2.7993, .vessel_spread = -1.7724, .fine_over_middle = -15.467, .middle_over_coarse = 0.94045, .fine_lines = 56.448, .middle_lines = -88.735, .dark_over_bright = 0.32061, .green_texture = 4.7465, .red_texture = 10.027, .red_over_green_texture = 3.6827}},
    {"no eye", -12.463, {.light = 5.6061, .red_over_green = 7.5041, .green_over_blue = 3.4898, .colour_spread = -0.73997, .bright_spot = -1.3677, .vessels = -1.582, .vessel_spread = 22.273, .fine_over_middle = -8.8481, .middle_over_coarse = 3.2255, .fine_lines = 5.6549, .middle_lines = 33.424, .dark_over_bright = -17.566, .green_texture = -1.4047, .red_texture = 8.2155, .red_over_green_texture = -0.43178}},
    {"off centre", -6.1292, {.offset = 32.704}},
    {"dark", -14.607, {.light = -6.2942, .dim_share = 4.5631}},
    {"dark", -6.3204, {.dim_share = 4.381, .shadow = 24.252, .dark_centre = 17.085}},
    {"glare", -11.718, {.bright_share = 25.158, .bright_rim = 11.324, .pale_rim = 6.6816, .vessels = -0.46216}},
    {"blurred", -17.398, {.vessels = -2.7882, .middle_over_coarse = -3.3292}},
    {"blurred", 25.896, {.middle_over_coarse = -2.7411, .fine_lines = -133.36, .dark_over_bright = -32.239}},
}};

} // namespace fovea::gradability
