// Puts the network into the adapted model's folder, so that the folder can be taken anywhere. Each function returns
// the network's table, with `weights` as seen from there.
#pragma once

#include <fovea/run.hpp>
#include <fovea/trainer.hpp>

namespace fovea::adapt {

inline constexpr const char* model_folder = "model";

/// Copies the files of its weights and settings, and nothing else that lies beside them. An address stays an address.
Value copy_network(Run run, const Model& model);

Value save_network(Run run, const Trainer& trainer);

} // namespace fovea::adapt
