#include "pipeline/detector.hpp"

#include <fmt/format.h>

namespace fovea::pipeline {
namespace {

Decision cut_at(double cut, DecisionOptions options, ModelInfo model) {
    if (model.output != "score")
        throw InputError("a calibrator needs a score, but the model gives logits or probabilities\n"
                         "if a higher output means disease, set model.output = \"score\"");
    if (!options.cuts.empty())
        throw InputError("decision.cuts and the calibrator are two thresholds\nleave out one of them");
    options.cuts = {cut};
    if (model.outputs == 1 && model.classes.empty() && options.healthy.empty()) model.classes = {"healthy", "diseased"};
    return {options, model};
}

} // namespace

std::optional<Fitted> read_calibrator(Host host, const Value& table, const ModelInfo& model) {
    if (table.is_null()) return std::nullopt;
    Fitted fitted = calibration::read_fitted(host, table);
    if (fitted.is_of_other(model.hash))
        host.warn(fmt::format("{} was fitted to other weights, so its threshold and probabilities may be far off\n"
                              "run the task \"calibrate\" with this model",
                              table["fitted"].text()));
    return fitted;
}

Decision decide(DecisionOptions options, const ModelInfo& model, const std::optional<Fitted>& calibrator) {
    if (!calibrator) return {options, model};
    if (options.healthy.empty()) options.healthy = calibrator->healthy;
    return cut_at(calibrator->threshold, std::move(options), model);
}

Decision healthy_or_not(DecisionOptions options, const ModelInfo& model) {
    return cut_at(0, std::move(options), model);
}

} // namespace fovea::pipeline
