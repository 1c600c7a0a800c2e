#pragma once

#include "weights/architectures/inventory.hpp"

#include <ATen/core/Tensor.h>

#include <map>

namespace fovea::networks {

/// A network's tensors under timm's names. Whatever is folded or packed for speed is derived from these.
using Parameters = std::map<std::string, at::Tensor>;

/// Reads the tensors that were expected. Throws an InputError at one that is not finite.
Parameters load(const weights::Inventory& inventory, c10::Device device);

} // namespace fovea::networks
