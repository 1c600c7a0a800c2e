#pragma once

#include "tasks/pipeline/setup.hpp"

namespace fovea::pipeline {

/// What a photograph is held to.
enum class Truth {
    known, ///< its label or true mask, if it has one
    own    ///< what the model gives as taken
};

/// `outputs` are those of the photograph as taken.
Reference reference_of(const Setup& setup, const Loaded& image, std::span<const float> outputs, Truth truth);

} // namespace fovea::pipeline
