// What `torch.save` writes: a zip archive since PyTorch 1.6, and before that a row of pickles, then the storages.
#pragma once

#include "weights/stored_tensor.hpp"

namespace fovea::weights {

bool is_torch_file(std::string_view bytes);
/// Whether it is the archive that `torch.jit.save` writes.
bool is_torchscript_archive(std::string_view bytes);

/// The state dict, as views of `bytes`. Throws an InputError that says what is wrong, but not in which file.
Tensors read_torch_file(std::string_view bytes);

} // namespace fovea::weights
