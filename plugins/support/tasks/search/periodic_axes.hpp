#pragma once

#include <fovea/perturbation.hpp>

namespace fovea::pipeline {

/// An axis of the unit cube along which the image comes back to where it began, or nearly, as under a direction that
/// makes a whole turn. The cube's corners all see the same point of it.
struct PeriodicAxis {
    std::size_t axis = 0;
    /// Other axes, each with its end at which this one changes the image far more: a glare's brightness at 1.
    std::map<std::size_t, double> strongest_at = {};
};

/// The sizes of the pictures that a perturbation gets at its two stages.
struct StageSizes {
    Extent camera;
    Extent model;
};

/// Finds them from what the perturbation does to a trial picture, so it need declare nothing, and the unit of an
/// angle does not matter.
std::vector<PeriodicAxis> find_periodic_axes(const Perturbation& perturbation, StageSizes sizes);

} // namespace fovea::pipeline
