// What `predict` and `evaluate` share: the model's outputs for each image, recorded. RecordedAnswers reads them back.
#pragma once

#include "tasks/pipeline/setup.hpp"

#include <fovea/run.hpp>

namespace fovea::pipeline {

/// Gives further entries for the record of an image, which has this place in the predictor's last batch.
using Annotate = std::function<Value(const Loaded& image, std::size_t place)>;

/// Gives the entries that RecordedAnswers reads, and then those of `further`.
Annotate prediction_recorder(Host host, const Setup& setup, Annotate further = {});

/// Records the outputs of each image that has none yet.
void predict_images(Host host, Run run, Setup& setup, std::size_t batch_size, const Annotate& further = {});

} // namespace fovea::pipeline
