// A detector is a model whose output is a score. Its calibrator gives it a threshold and probabilities.
#pragma once

#include "calibration/calibration.hpp"
#include "pipeline/decision.hpp"

namespace fovea::pipeline {

using calibration::Fitted;

/// Reads a [calibrator] table, which may be null, and warns if it was fitted to other weights.
std::optional<Fitted> read_calibrator(Host host, const Value& table, const ModelInfo& model);

/// A calibrator's threshold is the one cut on the raw score, and its healthy labels serve unless others are given.
Decision decide(DecisionOptions options, const ModelInfo& model, const std::optional<Fitted>& calibrator);

/// For a detector that has no threshold yet: a decision that tells healthy labels from diseased ones. Its answers
/// mean nothing.
Decision healthy_or_not(DecisionOptions options, const ModelInfo& model);

} // namespace fovea::pipeline
