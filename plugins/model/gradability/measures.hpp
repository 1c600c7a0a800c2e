// What `gradability` measures of a photograph. Nearly all are ratios or logarithms, so that they carry over between
// cameras, and none jumps as the pixels change, so that a search can estimate a bound. fitting/measures.py does the
// same.
#pragma once

#include <fovea/image.hpp>

#include <string_view>

namespace fovea::gradability {

/// A photograph's side in pixels, with the lit disc filling it.
inline constexpr int side = 224;

struct Measures {
    double light = 0;        ///< mean logarithm of the brightness
    double dim_share = 0;    ///< of the inner disc, the share that is nearly black
    double shadow = 0;       ///< how far regions fall below the mean in red
    double dark_centre = 0;  ///< how far the centre falls below the mean
    double bright_share = 0; ///< the share that is washed out in green
    double bright_rim = 0;   ///< how far the rim rises above the mean in green
    double pale_rim = 0;     ///< how much less red it is
    double offset = 0;       ///< of the lit region's centre from the frame's, in radii

    double red_over_green = 0;
    double green_over_blue = 0;
    double colour_spread = 0;
    double bright_spot = 0; ///< how far the brightest region stands out, as the optic disc does

    // Lines are measured in green at three scales: fine, middle and coarse, or 1, 2 and 4 pixels.
    double vessels = 0; ///< the contrast of fine dark lines
    double vessel_spread = 0;
    double fine_over_middle = 0;
    double middle_over_coarse = 0;
    double fine_lines = 0; ///< how much of the detail is lines rather than specks
    double middle_lines = 0;
    double dark_over_bright = 0; ///< vessels are dark lines, while noise and scenes have as many bright ones
    double green_texture = 0;
    double red_texture = 0; ///< a retina is smooth in red
    double red_over_green_texture = 0;
    double upright = 0;    ///< how much more the fine detail runs along both rows and columns than aslant, as blocks do
    double flat_share = 0; ///< the share that has not even noise, as after heavy compression
};

/// `image` has `side` x `side` pixels. Many threads may call it at once.
Measures measure(ConstImage image);

/// One way of being ungradable. Its score, in log odds, is linear in the measures.
struct Rule {
    std::string_view reason;
    double constant;
    Measures weights;

    double score(const Measures& measures) const;
};

} // namespace fovea::gradability
