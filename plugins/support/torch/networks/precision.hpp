#pragma once

#include <fovea/model_info.hpp>

namespace fovea::networks {

/// That of the products in a layer. Sums, and all that passes between layers, are float32 in each.
enum class Precision { float32, bfloat16, int8 };

/// The coarse ones that this processor can run, for a network with so many weights.
std::vector<Arithmetic> coarse_arithmetics(std::int64_t weights);

/// By the name of one of those.
Precision precision_named(const std::string& name);

} // namespace fovea::networks
