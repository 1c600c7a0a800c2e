// Builds a Decision from its options, and refuses those that do not suit the model.
#include "tasks/decision/calibration.hpp"
#include "tasks/pipeline/decision.hpp"
#include "tasks/pipeline/names.hpp"

#include <fmt/ranges.h>

namespace fovea::pipeline {
namespace {

std::vector<std::string> indices(std::size_t count) {
    std::vector<std::string> names(count);
    for (std::size_t i = 0; i < count; ++i) names[i] = std::to_string(i);
    return names;
}

std::size_t class_named(const std::vector<std::string>& classes, const std::string& name, const char* key) {
    if (const auto index = find_name(classes, name)) return *index;
    throw InputError(fmt::format(
        "decision.{} names \"{}\", which is no class of the model\nits classes are: {:.400}{}", key, name,
        fmt::to_string(fmt::join(classes, ", ")),
        classes == indices(classes.size()) ? "\nname its outputs in order, as in model.classes=[dr,normal]" : ""));
}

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

void DecisionOptions::declare(Params<DecisionOptions>& params) {
    using Self = DecisionOptions;
    params.add("healthy", &Self::healthy, "The classes that mean no disease; gives sensitivity and specificity");
    params.add("groups", &Self::groups, R"(Answers made of classes: { refer = ["dr", "amd"], clear = ["normal"] })");
    params.add("threshold", &Self::threshold, "Of two answers, the one that is not healthy from this probability up")
        .range(0, 1);
    params.add("select", &Self::select, "The one output of a multi-label model that decides");
    params.add("cuts", &Self::cuts, "Where a score passes from one class to the next");
}

Decision::Decision(const DecisionOptions& options, const ModelInfo& model)
    : scores_(model.output == "score"), probabilities_(model.output == "probabilities"), cuts_(options.cuts) {
    refuse_mismatch(options, model);
    if (model.problem == "ordinal" && model.outputs > 1) name_grades(model);
    else name_classes(options, model);
    if (classes_.empty()) return;
    group_classes(options);
    mark_healthy(options);
    place_threshold(options);
}

void Decision::name_grades(const ModelInfo& model) {
    const auto outputs = static_cast<std::size_t>(model.outputs);
    if (model.classes.size() != outputs && model.classes.size() != outputs + 1)
        throw InputError(
            fmt::format("an ordinal model with {0} outputs has {1} grades, or {0} if its first output stands "
                        "for the lowest grade\nname them in model.classes, from the lowest up",
                        outputs, outputs + 1));
    form_ = Form::ordinal;
    classes_ = model.classes;
    for (const std::string& grade : std::span(classes_).last(outputs)) sigmoids_.push_back("from_" + grade);
}

void Decision::name_classes(const DecisionOptions& options, const ModelInfo& model) {
    const auto outputs = static_cast<std::size_t>(model.outputs);
    std::vector<std::string> given = model.classes.empty() ? indices(outputs) : model.classes;
    if (outputs > 1 && given.size() != outputs)
        throw InputError(fmt::format(
            "model.classes has {} names, but the model has {} outputs{}", given.size(), outputs,
            given.size() == outputs + 1 ? "\nif each says that a grade is reached, set model.problem = \"ordinal\""
                                        : ""));
    if (outputs > 1 && !options.select.empty()) {
        selected_ = class_named(given, options.select, "select");
        negatives_ = given;
        if (!scores_) sigmoids_ = model.classes;
        given = {given[*selected_]};
    }
    if (outputs > 1 && !selected_) {
        classes_ = given;
        if (model.problem == "multi-label") name_labels(options);
        return;
    }
    form_ = Form::single;
    if (!scores_ || !cuts_.empty()) name_sides(options, given);
}

/// Of a single output, which its threshold or cuts divide.
void Decision::name_sides(const DecisionOptions& options, const std::vector<std::string>& given) {
    const std::size_t count = scores_ ? cuts_.size() + 1 : 2;
    const bool unnamed = !selected_ && given == indices(given.size());
    if (unnamed || (given.size() == 1 && count > 2)) classes_ = indices(count);
    else if (given.size() == 1) classes_ = {"not " + given.front(), given.front()};
    else if (given.size() == count) classes_ = given;
    else
        throw InputError(
            fmt::format("model.classes has {} names, but the decision has {} classes", given.size(), count));

    // A model that names one side or none learns its healthy labels from the config.
    if (count > 2 || (!unnamed && given.size() == 2)) return;
    if (unnamed && options.healthy == std::vector<std::string>{"0"}) open_ = true;
    // Grades 0 and 1 are labels here, not the model's two sides.
    const bool labels = unnamed && options.healthy.size() > 1;
    for (const std::string& name : options.healthy)
        if (labels || !find_name(classes_, name)) negatives_.push_back(name);
    if (!unnamed || negatives_.empty()) return;
    open_ = true;
    classes_ = {"healthy", "diseased"};
}

void Decision::name_labels(const DecisionOptions& options) {
    form_ = Form::multi_label;
    sigmoids_ = classes_;
    none_class_ = find_name(options.healthy, "none") && !find_name(classes_, "none");
    if (none_class_) classes_.emplace_back("none");
    for (const std::string& name : options.healthy)
        if (!find_name(classes_, name))
            throw InputError(
                fmt::format("decision.healthy names \"{0}\", which is no class of the model\nif it means that "
                            "no sigmoid reaches 0.5, write \"none\", and set data.label_map = {{ \"{0}\" = "
                            "\"none\" }}\nits classes are: {1:.400}",
                            name, fmt::to_string(fmt::join(classes_, ", "))));
}

void Decision::group_classes(const DecisionOptions& options) {
    answer_of_class_.assign(classes_.size(), -1);
    if (options.groups.empty()) {
        answers_ = classes_;
        for (std::size_t i = 0; i < classes_.size(); ++i) answer_of_class_[i] = static_cast<int>(i);
        return;
    }
    for (const auto& [group, members] : options.groups) {
        if (members.empty()) throw InputError(fmt::format("decision.groups.{} is empty", group));
        for (const std::string& member : members) {
            int& answer = answer_of_class_[class_named(classes_, member, "groups")];
            if (answer >= 0) throw InputError(fmt::format("decision.groups names \"{}\" twice", member));
            answer = static_cast<int>(answers_.size());
        }
        answers_.push_back(group);
    }
    for (std::size_t i = 0; i < classes_.size(); ++i)
        if (answer_of_class_[i] < 0)
            throw InputError(
                fmt::format("decision.groups leaves out \"{}\"\nput each class in one group", classes_[i]));
    if (answers_.size() < 2) throw InputError("decision.groups needs at least two groups");
}

void Decision::mark_healthy(const DecisionOptions& options) {
    if (options.healthy.empty()) {
        // The one output of a model stands for the disease; but of two named classes, either may be the healthy one.
        const bool one_sided = classes_.size() == 2 && (classes_[0] == "0" || classes_[0] == "not " + classes_[1]);
        if (form_ == Form::single && classes_.size() == 2 && (one_sided || options.threshold))
            healthy_ = {answer_of_class_[0] == 0, answer_of_class_[0] == 1};
        return;
    }
    healthy_.assign(answers_.size(), false);
    for (const std::string& name : options.healthy) {
        const bool negative = !find_name(classes_, name) && find_name(negatives_, name);
        healthy_[answer_of_class_[negative ? 0 : class_named(classes_, name, "healthy")]] = true;
    }
    if (std::ranges::find(healthy_, false) == healthy_.end())
        throw InputError("decision.healthy leaves no answer that means disease");
}

void Decision::place_threshold(const DecisionOptions& options) {
    if (!options.threshold) return;
    threshold_ = calibration::logit(*options.threshold);
    if (answers_.size() != 2)
        throw InputError(fmt::format("decision.threshold needs two answers, but there are {}\nmake them two with "
                                     "decision.groups = {{ refer = [...], clear = [...] }}, or pick one output with "
                                     "decision.select",
                                     answers_.size()));
    if (!knows_health())
        throw InputError("decision.threshold applies to the answer that is not healthy\n"
                         "say which class is healthy with decision.healthy");
}

} // namespace fovea::pipeline
