// The classifier behind the mask. A trained one is a model's folder of its own, classifier/.
#pragma once

#include "torch/learning/trained_folder.hpp"

#include <fovea/trainer.hpp>

namespace fovea::masked {

/// The keys that all models share may stand in `table` or in `options`, which win. Throws an InputError unless it is
/// a classifier that can learn.
Trainer create_classifier(Host host, const Value& table, const ModelOptions& options);

/// `table` is what `save_classifier` returned.
Trainer open_classifier(Host host, Value table, const learning::TrainedFolder& folder, const std::string& device);

/// `info` is the whole model's. Returns a table for its config.json.
Value save_classifier(const Trainer& classifier, const ModelInfo& info, const WriteFile& write);

} // namespace fovea::masked
