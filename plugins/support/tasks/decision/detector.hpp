// A calibrator gives a threshold and probabilities to a detector, whose output is a score, or to a classifier.
#pragma once

#include "tasks/decision/calibration.hpp"
#include "tasks/pipeline/decision.hpp"

namespace fovea::pipeline {

using calibration::Fitted;

/// A calibrator's threshold is the one cut on a detector's score or a classifier's log odds of disease. Its healthy
/// labels serve unless others are given.
Decision decide(DecisionOptions options, const ModelInfo& model, const std::optional<Fitted>& calibrator);

/// For a model that has no threshold yet: a decision whose two answers tell healthy labels from diseased ones. Which
/// of them it gives means nothing.
Decision healthy_or_not(DecisionOptions options, const ModelInfo& model);

} // namespace fovea::pipeline
