// Points worth considering. They favour the cube's corners, edges and faces, where a worst case mostly lies.
#pragma once

#include "samples.hpp"

#include <fovea/random.hpp>

namespace fovea::kriging {

/// What to evaluate before anything is known: pairs of opposite corners, a Latin hypercube, and the centre.
Points first_design(Eigen::Index dimensions, Random& random);

/// The corner of a box where the samples' least-squares plane is lowest.
Axes downhill_corner(const Box& box, const Neighbourhood& near);

/// Random points of a box, many of them on the faces that it shares with the cube, and some on its middle planes.
Points scatter(const Box& box, Eigen::Index count, Random& random);

/// Points of a box that differ from one of `parents` on a few axes, by steps of all sizes.
Points mutate(const Box& box, const Points& parents, Eigen::Index count, Random& random);

} // namespace fovea::kriging
