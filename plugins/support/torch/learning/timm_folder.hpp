// What `resnet` and `vit` share as learners: the folder that they write for timm and for Fovea.
#pragma once

#include "torch/learning/classifier.hpp"

namespace fovea::learning {

/// The same tensors, without their gradients.
networks::Parameters detached(const networks::Parameters& tensors);

/// Writes the tensors, and returns the keys of config.json by which timm builds `architecture` with these arguments.
Value save_for_timm(const WriteFile& write, const networks::Parameters& tensors, const ModelInfo& info,
                    const std::string& architecture, const Value& arguments);

} // namespace fovea::learning
