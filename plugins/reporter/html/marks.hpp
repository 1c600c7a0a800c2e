// What a plot draws between its axes, as SVG. Colours are attributes, so that a saved plot needs no style sheet.
#pragma once

#include "scale.hpp"

#include <fovea/blocks.hpp>

namespace fovea::html {

/// A series with the look that it was dealt.
struct Trace {
    blocks::Series series;
    std::size_t look = 0; ///< picks the colour, and the marker or dashes that tell it apart without colour
    Range bar = {0, 0};   ///< a bar's two sides, from its x
    double nudge = 0;     ///< pixels to the right, so that marked series hide neither each other nor their intervals
};

std::vector<Trace> traces_of(const Value& plot);
std::string draw_trace(const Trace& trace, const Scale& x, const Scale& y);
/// The sample in the legend, 20 pixels wide, about (x, y).
std::string draw_key(const Trace& trace, double x, double y);

/// Fills the area between the pixels `x` and `y`, with the first row at `y.low`.
std::string draw_field(const std::vector<std::vector<double>>& rows, const Range& x, const Range& y);

} // namespace fovea::html
