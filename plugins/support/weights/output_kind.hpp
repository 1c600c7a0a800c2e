#pragma once

#include <fovea/host.hpp>

#include <span>

namespace fovea::weights {

/// What an exported model gives: `declared`, or if that is empty and the model ends in a softmax, "probabilities".
/// `trial` holds its outputs for some images, `outputs` to a row. It warns where they speak against the answer.
std::string output_kind(Host host, const std::string& declared, std::span<const float> trial, int outputs);

} // namespace fovea::weights
