#include "tasks/pipeline/decision.hpp"

#include <fmt/format.h>

#include <algorithm>
#include <cmath>

void fovea::decision::Options::declare(Params<Options>& params) {
    params.add("healthy", &Options::healthy, "The classes that mean no disease; gives sensitivity and specificity");
    params.add("groups", &Options::groups, R"(Answers made of classes: { refer = ["dr", "amd"], clear = ["normal"] })");
    params.add("threshold", &Options::threshold, "Of two answers, the one that is not healthy from this probability up")
        .range(0, 1);
    params.add("select", &Options::select, "The one output of a multi-label model that decides");
    params.add("cuts", &Options::cuts, "Where a score passes from one class to the next");
    params
        .add("min_dice", &Options::min_dice,
             "A mask holds while its Dice, with the truth or else the clean mask, is above this")
        .range(0, 1);
    params.add("mask_values", &Options::mask_values,
               R"(The grey levels or colours of each structure in data.masks: { disc = [0, 128], cup = ["#000000"] })");
    params.add("max_change", &Options::max_change, "A score holds while it stays nearer than this to its clean value")
        .min(0);
}

namespace fovea::pipeline {
namespace {

void refuse_mismatch_of_quantity(const DecisionOptions& options, const ModelInfo& model) {
    const bool has_classes = !options.healthy.empty() || !options.groups.empty() || !options.cuts.empty();
    if (model.output != "mask" && (options.min_dice || !options.mask_values.empty()))
        throw InputError("decision.min_dice and decision.mask_values are for a model that gives a mask\n"
                         "set model.output = \"mask\", or leave them out");
    if (model.output != "score" && options.max_change)
        throw InputError("decision.max_change is for a model that gives a number\n"
                         "set model.output = \"score\", or leave it out");
    if (has_classes && (model.output == "mask" || options.max_change))
        throw InputError("decision.healthy, decision.groups and decision.cuts are about classes, which a mask and a "
                         "number with decision.max_change do not have\nleave them out");
    if (model.output == "mask" && model.problem == "ordinal")
        throw InputError(
            "a mask cannot be ordinal\nset model.problem = \"multi-label\" for a sigmoid for each channel");
    if (options.min_dice == 1) throw InputError("no Dice is above a decision.min_dice of 1\ngive less, such as 0.99");
    if (options.max_change == 0) throw InputError("no change is less than a decision.max_change of 0\ngive more");
}

void refuse_mismatch(const DecisionOptions& options, const ModelInfo& model) {
    refuse_mismatch_of_quantity(options, model);
    const bool scores = model.output == "score";
    if (model.outputs < 1) throw InputError("the model has no head, so it gives features but no answer");
    if (model.outputs == 1 && model.output.empty())
        throw InputError("the model has one output, and does not say what it is\n"
                         "set model.output to \"logits\", \"probabilities\" or \"score\"");
    if (scores && !model.problem.empty())
        throw InputError("model.problem describes logits or probabilities, but the model gives a score\nleave it out");
    if (model.problem == "ordinal" && !options.select.empty())
        throw InputError("decision.select picks one class of a multi-label model, but this one is ordinal\n"
                         "merge its grades with decision.groups");
    if (scores && model.outputs > 1 && options.select.empty())
        throw InputError(fmt::format("the model gives {} scores\npick one with decision.select", model.outputs));
    if (!scores && !options.cuts.empty())
        throw InputError("decision.cuts divide a score, but the model gives logits or probabilities\n"
                         "use decision.threshold, or set model.output = \"score\"");
    if (scores && options.threshold)
        throw InputError("decision.threshold is a probability, but the model gives a score\nuse decision.cuts");
    if (std::ranges::adjacent_find(options.cuts, std::greater_equal()) != options.cuts.end())
        throw InputError("decision.cuts must rise");
    if (options.threshold && (*options.threshold <= 0 || *options.threshold >= 1))
        throw InputError("decision.threshold must lie between 0 and 1, and be neither");
}

} // namespace

Decision::Decision(const DecisionOptions& options, const ModelInfo& model) {
    refuse_mismatch(options, model);
    rule_ = rule_of(options, form_of(options, model));
    criterion_ = criterion_of(options, form());
}

Reference Decision::reference(Outputs outputs) const {
    kept(outputs);
    return {answer(outputs), scores() ? score(outputs) : undefined, mask(outputs)};
}

void Decision::require_criterion() const {
    if (!answers().empty() || (quantity() && !std::isnan(quantity()->limit))) return;
    if (segments()) throw InputError("nothing says how far the mask may change\nset decision.min_dice, such as 0.8");
    throw InputError("the model gives a score, so it has no answer to change\nsay where the score is cut, with "
                     "decision.cuts or a fitted [calibrator]; or how far it may move, with decision.max_change");
}

std::vector<float> Decision::kept(Outputs outputs) const {
    if (!scores() && !segments()) logits(outputs);
    return form().kept(outputs);
}

double Decision::disease_score(Outputs outputs) const {
    if (scores()) return score(outputs);
    return log_odds(outputs, knows_health() ? rule_->healthy : std::vector<bool>(answers().size()));
}

double Decision::log_odds(Outputs outputs, const std::vector<bool>& healthy) const {
    std::vector<int> sides = rule_->answer_of_class;
    for (int& side : sides) side = healthy.at(side) ? 0 : 1;
    const Numbers both = form().merged(form().logits_for_probabilities(outputs), sides, 2);
    return multi_label() ? both[1] : both[1] - both[0];
}

std::optional<double> Decision::threshold() const {
    return answers().size() == 2 && knows_health() ? rule_->threshold() : std::nullopt;
}

Decision::Numbers Decision::class_probabilities(Outputs outputs) const {
    return form().probabilities(form().logits_for_probabilities(outputs));
}

Decision::Numbers Decision::answer_probabilities(Outputs outputs) const {
    return form().probabilities(rule_->of_answers(form().logits_for_probabilities(outputs)));
}

Decision::Numbers Decision::answer_log_odds(Outputs outputs) const {
    Numbers all = form().log_odds(rule_->of_answers(logits(outputs)));
    if (form().none_class) all[rule_->answer_of_class.back()] = -disease_score(outputs);
    return all;
}

} // namespace fovea::pipeline
