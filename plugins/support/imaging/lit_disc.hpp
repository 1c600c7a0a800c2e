#pragma once

#include "imaging/pixels.hpp"

#include <optional>

namespace fovea::imaging {

/// The box around the camera's field of view, on a surround of any colour; nothing if the frame shows none.
template <class Sample> std::optional<Window> lit_disc(const Pixels<Sample>& pixels);

} // namespace fovea::imaging
