// The safetensors format: the header's length in 8 bytes, a JSON header, then the tensors' bytes.
#pragma once

#include "weights/stored_tensor.hpp"

namespace fovea::weights {

bool is_safetensors(std::string_view bytes);

/// The tensors are views of `bytes`. Throws an InputError that says what is wrong, but not in which file.
Tensors read_safetensors(std::string_view bytes);

} // namespace fovea::weights
