#pragma once

#include "imaging/rim.hpp"

#include <optional>

namespace fovea::imaging {

/// The box around the camera's field of view, on a surround of any colour; nothing if the frame shows none.
template <class Sample>
std::optional<Window> lit_disc(const Pixels<Sample>& pixels, const std::optional<Ellipse>& outline);

template <class Sample> std::optional<Window> lit_disc(const Pixels<Sample>& pixels) {
    return lit_disc(pixels, rim(pixels));
}

} // namespace fovea::imaging
