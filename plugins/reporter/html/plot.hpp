#pragma once

#include <fovea/value.hpp>

namespace fovea::html {

/// A figure with one self-contained SVG. `number` tells it from the page's other plots.
std::string render_plot(const Value& block, std::size_t number);

} // namespace fovea::html
