#include "tasks/decision/detector.hpp"

#include "tasks/decision/labels.hpp"

#include <fmt/format.h>

#include <algorithm>

namespace fovea::pipeline {
namespace {

Decision cut_at(double cut, DecisionOptions options, ModelInfo model) {
    if (model.output != "score")
        throw InputError("this calibrator needs a score, but the model gives logits or probabilities\n"
                         "run the task \"calibrate\" with this model and decision.healthy");
    if (!options.cuts.empty())
        throw InputError("decision.cuts and the calibrator are two thresholds\nleave out one of them");
    options.cuts = {cut};
    if (model.outputs == 1 && model.classes.empty() && options.healthy.empty()) model.classes = {"healthy", "diseased"};
    return {options, model};
}

/// More than two answers are merged into "healthy" and "diseased".
Decision two_answers(DecisionOptions options, const ModelInfo& model) {
    Decision given(options, model);
    if (!given.knows_health())
        throw InputError(fmt::format("a classifier's threshold parts the healthy classes from the others\nname them in "
                                     "decision.healthy; its classes are: {}",
                                     decision::listed(given.classes())));
    if (given.answers().size() == 2) return given;
    options.groups.clear();
    for (const std::string& name : given.classes())
        options.groups[given.healthy(*given.answer_for(name)) ? "healthy" : "diseased"].push_back(name);
    return {options, model};
}

bool ask_the_same(const Decision& a, const Decision& b) {
    const auto healthy_in = [](const Decision& decision) {
        return [&](const std::string& name) { return decision.healthy(*decision.answer_for(name)); };
    };
    return a.selected() == b.selected() &&
           std::ranges::equal(a.classes(), b.classes(), {}, healthy_in(a), healthy_in(b));
}

Decision refer_by(const Fitted& calibrator, DecisionOptions options, const ModelInfo& model) {
    if (model.output == "score")
        throw InputError("this calibrator was fitted to a classifier, but the model gives a score\n"
                         "run the task \"calibrate\" with this model");
    if (options.threshold)
        throw InputError("decision.threshold and the calibrator are two thresholds\nleave out one of them");
    if (options.groups.empty()) options.groups = calibrator.groups;
    if (options.select.empty()) options.select = calibrator.select;
    Decision decision = two_answers(options, model);
    if (!ask_the_same(decision, two_answers({calibrator.healthy, calibrator.groups, {}, calibrator.select, {}}, model)))
        throw InputError("[decision] counts other classes as diseased than the calibrator was fitted for\n"
                         "leave out [decision], or run the task \"calibrate\" with it");
    decision.refer_from(calibrator.threshold);
    return decision;
}

} // namespace

Decision decide(DecisionOptions options, const ModelInfo& model, const std::optional<Fitted>& calibrator) {
    if (!calibrator) return {options, model};
    if (model.output == "mask" || options.max_change)
        throw InputError("a calibrator decides between healthy and diseased, but this model gives a mask or a "
                         "measurement\nleave out [calibrator]");
    if (options.healthy.empty()) options.healthy = calibrator->healthy;
    if (calibrator->of_classifier) return refer_by(*calibrator, std::move(options), model);
    return cut_at(calibrator->threshold, std::move(options), model);
}

Decision healthy_or_not(DecisionOptions options, const ModelInfo& model) {
    options.max_change.reset();
    return model.output == "score" ? cut_at(0, std::move(options), model) : two_answers(std::move(options), model);
}

} // namespace fovea::pipeline
