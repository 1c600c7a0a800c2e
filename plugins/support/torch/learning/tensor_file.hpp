#pragma once

#include "torch/networks/parameters.hpp"

namespace fovea::learning {

/// The bytes of a safetensors file, in float32.
std::string write_tensors(const networks::Parameters& tensors);

/// The reverse, on the CPU.
networks::Parameters read_tensors(std::string_view bytes);

/// Copies into each tensor its namesake in the file. Throws an InputError unless all are there, in these shapes.
void fill_tensors(const networks::Parameters& tensors, std::string_view bytes);

} // namespace fovea::learning
