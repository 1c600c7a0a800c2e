// No hash covers a model's code or its plugin's keys, so a model is also known by its outputs.
#pragma once

#include "tasks/pipeline/predictor.hpp"

namespace fovea::pipeline {

/// The outputs for one made-up photograph, which is the same everywhere. Empty unless they are finite.
std::vector<float> trial_outputs(Predictor& predictor);

/// Whether another processor, batch or number of threads could account for the difference. That is a share of the
/// greatest output, or of `least_scale` if that is greater.
bool same_outputs(std::span<const float> then, std::span<const float> now, float least_scale);

/// The least scale for a model's outputs. Logits and probabilities are in units of 1; a score may be of any size.
inline float least_scale_of(const ModelInfo& model) {
    return model.output == "score" ? 0 : 1;
}

} // namespace fovea::pipeline
