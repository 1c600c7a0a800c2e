#include "tasks/pipeline/setup.hpp"

#include "tasks/identity/behaviour.hpp"
#include "tasks/pipeline/true_masks.hpp"

#include <fovea/trainer.hpp>

#include <fmt/ranges.h>

namespace fovea::pipeline {
namespace {

/// Masks stand in for labels.
void prepare_masks(Host host, Setup& setup, const DecisionOptions& options, Labels labels) {
    Data& data = setup.data;
    const decision::MaskCoding& coding =
        setup.mask_coding.emplace(options, decision::MaskForm(options, setup.predictor.info()));
    for (const Value& filter : setup.predictor.info().filter)
        if (Perturbation(host, filter).moves())
            throw InputError("a [[model.filter]] moves the picture, so the mask would not lie on the photograph\n"
                             "let the model do that step, and undo it");
    if (std::ranges::all_of(data.items(), &std::string::empty, &Item::mask)) {
        if (labels == Labels::required)
            throw InputError("this task needs true masks, and the data has none\n"
                             "name their folder in data.masks, or use the task \"predict\"");
        if (!options.mask_values.empty())
            host.warn("decision.mask_values is not used without data.masks\nleave it out");
        return;
    }
    for (std::size_t i = 0; labels != Labels::any && i < data.items().size(); ++i)
        if (data.items()[i].mask.empty() && data.items()[i].skipped.empty())
            data.skip(i, "it has no mask, though other images do");
    if (data.skips_errors()) check_masks(host, data, coding);
}

} // namespace

ModelInfo info_of_trained(const Model& model) {
    if (model.has_training() && !Trainer(model).training().trained)
        throw InputError(model.title() +
                         " has no weights\nrun the task \"train\", and give its folder model/ as model.weights");
    return model.info();
}

Setup::Setup(Host host, const SetupOptions& options, Labels labels, const QualityOptions& check, Quantities quantities)
    : data(host, options.data, options.seed), predictor(host, options.model),
      calibrator(options.calibrator.is_null() ? std::nullopt
                                              : std::optional(calibration::read_fitted(host, options.calibrator))),
      decision(decide(options.decision, info_of_trained(predictor.model()), calibrator)),
      trained_on(provenance_of(predictor.model())) {
    if (calibrator) admit(*calibrator, decision, options.calibrator["fitted"].text());
    if (!check.quality.is_null()) quality.emplace(host, check);
    else if (check.quality_decision)
        throw InputError("[quality_decision] has no check to decide for\nadd [quality], or leave it out");
    if (decision.quantity() && quantities == Quantities::refused)
        throw InputError("this task cannot judge a mask, or a number by decision.max_change\n"
                         "use the task \"predict\", \"evaluate\" or \"robustness\"");
    if (decision.segments()) prepare_masks(host, *this, options.decision, labels);
    if (decision.segments() || (decision.quantity() && labels != Labels::required)) return;
    if (labels == Labels::any) {
        // Sub-folders need not be classes here, unless there is one for each output.
        if (std::ssize(data.labels()) == predictor.info().outputs)
            refuse_open_order(data, predictor.info(), options.decision);
        return;
    }
    if (labels == Labels::required && data.labels().empty())
        throw InputError("this task needs labels, and the data has none\n"
                         "put each class in a sub-folder of its own, or use the task \"predict\"");
    data.skip_unlabelled();
    std::vector<std::string> named = options.decision.healthy;
    for (const auto& more : {decision.classes(), decision.answers(), calibrator ? calibrator->healthy : named})
        named.insert(named.end(), more.begin(), more.end());
    // A refraction may well be -1.
    if (measures(decision, options.decision, predictor.info(), data.labels()))
        named.insert(named.end(), {"-1", "-1.0", "-9"});
    skip_ungraded(data, named, Ungradable::skipped);
    if (decision.answers().empty()) return;
    refuse_unknown_labels(data, decision);
    refuse_open_order(data, predictor.info(), options.decision);
    refuse_if_none_is_healthy(host, data, decision, options.decision);
    if (!calibrator) refuse_reversed_output(data, predictor, decision);
}

void Setup::admit(const Fitted& fitted, const Decision& sides, const std::string& file) {
    calibrated_on = fitted.fitted_to;
    std::vector<std::string> parts = differences(calibrated_on.system, system_of(predictor.info(), sides.selected()));
    if (parts.empty() && !calibrated_on.trial.empty() &&
        !same_outputs(calibrated_on.trial, trial_outputs(predictor), least_scale_of(predictor.info())))
        parts.emplace_back("outputs for a trial photograph");
    if (parts.empty()) return;
    throw InputError(
        fmt::format("the calibrator {} was fitted to a model with other {}, so its threshold and "
                    "probabilities do not hold here\ngive [model] the weights, preprocessing and keys that "
                    "it had then, or run the task \"calibrate\" with this model",
                    file, fmt::join(parts, " and other ")));
}

std::vector<std::string> Setup::plan() const {
    std::string answer = "answer: " + decision.rule();
    for (int i = 0; i < std::ssize(decision.answers()); ++i)
        if (decision.healthy(i) && decision.answers()[i] != "healthy")
            answer += fmt::format("; {} counts as healthy", decision.answers()[i]);
    std::vector<std::string> lines{"data: " + data.description(), "model: " + predictor.description(), answer};
    if (quality) lines.push_back("quality check: " + quality->description());
    return lines;
}

} // namespace fovea::pipeline
