// What a model makes of images that it did not learn from. None of it steers the training.
#pragma once

#include "feed.hpp"

namespace fovea::train {

/// For each image, a detector's score or the place of a classifier's greatest output.
std::vector<double> answers(const Model& model, bool detector, Feed& feed, Feed::Indices indices);

/// The scale on which the model's maps of these healthy eyes look clean. Nothing if there are no eyes, or flat maps.
std::optional<Range> map_scale(const Model& model, Feed& feed, Feed::Indices healthy);

} // namespace fovea::train
