#include "tasks/pipeline/decision.hpp"

#include <fmt/format.h>

void fovea::decision::Options::declare(Params<Options>& params) {
    params.add("healthy", &Options::healthy, "The classes that mean no disease; gives sensitivity and specificity");
    params.add("groups", &Options::groups, R"(Answers made of classes: { refer = ["dr", "amd"], clear = ["normal"] })");
    params.add("threshold", &Options::threshold, "Of two answers, the one that is not healthy from this probability up")
        .range(0, 1);
    params.add("select", &Options::select, "The one output of a multi-label model that decides");
    params.add("cuts", &Options::cuts, "Where a score passes from one class to the next");
}

namespace fovea::pipeline {
namespace {

void refuse_mismatch(const DecisionOptions& options, const ModelInfo& model) {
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

Decision::Decision(const DecisionOptions& options, const ModelInfo& model)
    : criterion_(std::make_shared<decision::SameAnswer>()) {
    refuse_mismatch(options, model);
    rule_ = rule_of(options, form_of(options, model));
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
