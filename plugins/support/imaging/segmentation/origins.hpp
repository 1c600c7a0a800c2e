// Where each pixel of a changed picture came from. That is kept as a picture too, so that whatever moves the one can
// move the other: its planes are x and y in the clean picture, as shares of its size, and 1. A pixel that is hidden, or
// comes from outside, has 0 in all three.
#pragma once

#include "imaging/segmentation/landmarks.hpp"
#include "imaging/segmentation/mask.hpp"

namespace fovea::imaging {

/// Of a picture in which nothing has moved.
Picture origins_in_place(Extent extent);

/// Nothing if the pixel does not wholly come from the clean picture, which has the size of `origins`.
std::optional<Position> origin_at(ConstImage origins, Position place);

/// The origins of a changed photograph, as those of its fit to `size` within the fit of the clean one.
Picture fitted_origins(ConstImage origins, const Placement& clean, const Placement& changed, Extent size);

/// A mask of the clean picture, on the changed one.
Mask moved(const Mask& mask, ConstImage origins);

enum class Sampling { nearest, bilinear };

/// A mask on a picture of another size, in which nothing is marked beyond the mask's frame.
Mask placed(const Mask& mask, const Placement& placement, Extent size, Sampling sampling);

} // namespace fovea::imaging
