// A perturbation acts at the camera, on a working copy of the photograph that is then fitted; or at the model, on the
// fitted picture; or, as a chain, at both.
#pragma once

#include "tasks/pipeline/data.hpp"

#include <fovea/perturbation.hpp>

namespace fovea::pipeline {

/// What a run makes of each photograph.
struct Fits {
    imaging::Fit model;
    std::optional<imaging::Fit> check = {};
    bool working_copy = false; ///< whether any perturbation acts at the camera
    bool traced = false;       ///< whether masks must follow the pictures
};

/// As `Data::load`, with every picture that `fits` asks for, from one decode.
Loaded load(const Data& data, std::size_t index, const Fits& fits);

/// The model's picture of a working copy that was changed. Where nothing was, it is the clean picture.
Picture fit_working_copy(const Loaded& image, const imaging::Fit& fit, ConstImage changed);

/// What the model sees at one point of a perturbation, and what the check sees. Many threads may call it at once.
/// If the fits are `traced`, `origins` gets those of imaging/segmentation/origins.hpp, or is emptied if nothing moved.
void render(const Loaded& image, const Fits& fits, const Perturbation& perturbation, std::span<const double> theta,
            std::uint64_t seed, Image for_model, std::optional<Image> for_check = {}, Picture* origins = nullptr);

} // namespace fovea::pipeline
