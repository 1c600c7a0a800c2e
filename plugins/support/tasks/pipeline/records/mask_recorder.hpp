#pragma once

#include "tasks/pipeline/records/predict_images.hpp"

namespace fovea::pipeline {

/// Puts each mask back on its photograph, saves it below masks/, and gives its `segmentation`; then the entries of
/// `further`. For a model that gives no masks it is `further`.
Annotate mask_recorder(Run run, const Setup& setup, Annotate further = {});

} // namespace fovea::pipeline
