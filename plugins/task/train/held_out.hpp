// What a model makes of images, without learning from them.
#pragma once

#include "batch_loader.hpp"
#include "tasks/results/held_out.hpp"

namespace fovea::train {

/// A detector's score, or a logit for each class.
using Outputs = std::vector<float>;

/// The figures that a training follows from epoch to epoch.
inline results::Keys epoch_keys(bool detector) {
    if (detector) return {"auc", "healthy_score"};
    return {"accuracy", "f1_weighted", "mcc", "auc", "loss"};
}

std::vector<Outputs> answers(const Model& model, bool detector, ConstBatch images);
std::vector<Outputs> answers(const Model& model, bool detector, BatchLoader& batch_loader,
                             BatchLoader::Indices indices);

/// The scale on which the model's maps of these healthy eyes look clean. Nothing if there are no eyes, or flat maps.
std::optional<Range> map_scale(const Model& model, BatchLoader& batch_loader, BatchLoader::Indices healthy);

} // namespace fovea::train
