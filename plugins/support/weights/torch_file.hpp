// What `torch.save` writes: a zip archive since PyTorch 1.6, and before that a row of pickles, then the storages.
#pragma once

#include "weights/network_choice.hpp"

#include <fovea/value.hpp>

namespace fovea::weights {

bool is_torch_file(std::string_view bytes);
/// Whether it is the archive that `torch.jit.save` writes.
bool is_torchscript_archive(std::string_view bytes);
/// Throws an InputError if it is the archive that `torch.export.save` writes, whose graph only Python can run.
void refuse_exported_archive(std::string_view bytes);

struct SavedFile {
    std::vector<SavedDict> dicts;
    Value arguments = {}; ///< the texts and integers among the training script's `args`
};

/// Its tensors are views of `bytes`. Throws an InputError that says what is wrong, but not in which file.
SavedFile read_torch_file(std::string_view bytes);

} // namespace fovea::weights
