#pragma once

#include <fovea/host.hpp>
#include <fovea/model_info.hpp>

#include <span>

namespace fovea::weights {

using Forward = std::function<void(ConstBatch images, std::span<float> outputs)>;

/// What an exported model gives: its declared `output`, or "probabilities" if none is declared and it ends in a
/// softmax, or in the sigmoids of its `problem`. `trial` holds its outputs for some images. If they leave the matter
/// open, `forward` is asked for more. Throws an InputError where they speak against the answer, or against
/// logits without saying for what.
std::string output_kind(Host host, const ModelInfo& info, std::span<const float> trial, const Forward& forward);

} // namespace fovea::weights
