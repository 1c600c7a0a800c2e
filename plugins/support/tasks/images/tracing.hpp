// Follows the pixels of a photograph through a perturbation and the fit, so that a mask can do the same. Origins are
// those of imaging/segmentation/origins.hpp, and empty where nothing has moved.
#pragma once

#include "tasks/pipeline/data.hpp"

#include <fovea/perturbation.hpp>

namespace fovea::pipeline {

/// Throws an InputError if a model's own preprocessing cannot be followed.
imaging::Placement required_placement(ConstImage photograph, const imaging::Fit& fit);

/// Fills in its `placement` and `cropped_by_content`.
void place_working_copy(WorkingCopy& working, const imaging::Fit& fit);

/// Of the fit of `changed`, which the perturbation made of the working copy.
Picture origins_at_camera(const WorkingCopy& working, ConstImage changed, const imaging::Fit& fit,
                          const Perturbation& perturbation, std::span<const double> theta, std::uint64_t seed);

/// Of what the perturbation makes of `fitted`, whose own are `origins`.
Picture origins_at_model(Picture origins, ConstImage fitted, const Perturbation& perturbation,
                         std::span<const double> theta, std::uint64_t seed);

/// Throws an InputError if it moves a trial picture of this size otherwise than it says.
void require_known_motion(const Perturbation& perturbation, Extent size);

} // namespace fovea::pipeline
