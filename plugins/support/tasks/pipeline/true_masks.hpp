#pragma once

#include "tasks/decision/mask_coding.hpp"
#include "tasks/pipeline/data.hpp"

namespace fovea::pipeline {

/// The true mask of a photograph, at its original size; empty if it has none. Throws an InputError if the file does not
/// suit the photograph or the model. Many threads may call it at once.
imaging::Mask true_mask(const Data& data, const decision::MaskCoding& coding, const Loaded& image);

/// The same on the model's picture. The image must have been loaded with `traced` fits.
imaging::Mask fitted_true_mask(const Data& data, const decision::MaskCoding& coding, const Loaded& image);

/// Reads every mask. The photograph of a bad one is skipped if the data says so; else this throws an InputError.
void check_masks(Host host, Data& data, const decision::MaskCoding& coding);

/// Of its file; nothing if it has none.
std::optional<std::string> mask_hash_of(const Item& item);

} // namespace fovea::pipeline
