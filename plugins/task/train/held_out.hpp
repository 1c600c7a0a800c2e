// What a model makes of images, without learning from them.
#pragma once

#include "batch_loader.hpp"
#include "held_out_results.hpp"

namespace fovea::train {

std::vector<Answer> answers(const Model& model, bool detector, ConstBatch images);
std::vector<Answer> answers(const Model& model, bool detector, BatchLoader& batch_loader, BatchLoader::Indices indices);

/// The scale on which the model's maps of these healthy eyes look clean. Nothing if there are no eyes, or flat maps.
std::optional<Range> map_scale(const Model& model, BatchLoader& batch_loader, BatchLoader::Indices healthy);

} // namespace fovea::train
