// Finds where code that Fovea cannot read puts a picture: a spot is painted in, and looked for in the result.
#pragma once

#include "imaging/fit.hpp"

namespace fovea::imaging {

/// In pixels.
struct Position {
    double y = 0;
    double x = 0;
};

struct Landmark {
    Position painted;
    std::optional<Position> found; ///< nothing if it has vanished
};

using Transform = std::function<Picture(ConstImage)>;

/// Three, around the image's centre. They cost four calls.
std::array<Landmark, 3> landmarks_after(ConstImage image, const Transform& transform);

/// Nothing unless a scaling of each axis explains the landmarks.
std::optional<Placement> placement_by_landmarks(ConstImage image, const Transform& transform);

/// How far apart two placements put a corner of the image, at most, in fitted pixels.
double distance_between(const Placement& first, const Placement& second, Extent image);

} // namespace fovea::imaging
