#include "tasks/pipeline/quality.hpp"

#include "tasks/decision/labels.hpp"
#include "tasks/pipeline/setup.hpp"

#include <fmt/ranges.h>

namespace fovea::pipeline {
namespace {

/// Of the decision's two answers, which stand in alphabetical order.
constexpr int rejection = 1;

std::vector<std::string> passing_classes(const QualityDecision& given, const std::vector<std::string>& classes) {
    const std::string listed = decision::listed(classes);
    std::vector<std::string> passing;
    for (const std::string& name : given.gradable) {
        const std::optional<std::size_t> place = find_name(classes, name);
        if (!place)
            throw InputError(fmt::format(
                "quality_decision.gradable names \"{}\", which is no class of the check\nits classes are: {}", name,
                listed));
        passing.push_back(classes[*place]);
    }
    if (!passing.empty()) return passing;
    if (classes.size() == 2) {
        if (const auto place = find_name(classes, "gradable")) return {classes[*place]};
        if (const auto place = find_name(classes, "ungradable")) return {classes[1 - *place]};
    }
    throw InputError(fmt::format("it is not clear which of the check's classes pass: {}\nlist those that do in "
                                 "quality_decision.gradable, or name two in quality.classes: gradable and ungradable",
                                 listed));
}

Decision decision_of(const QualityDecision& given, const ModelInfo& model) {
    if (model.output == "mask") throw InputError("the check gives a mask\nuse one that gives classes or a score");
    DecisionOptions options;
    if (model.output == "score") {
        if (!given.threshold)
            throw InputError("the check gives a score, so it has no answer\n"
                             "say where the score is cut, with quality_decision.threshold");
        options.cuts = {*given.threshold};
    } else if (given.threshold && (*given.threshold <= 0 || *given.threshold >= 1)) {
        throw InputError("quality_decision.threshold is a probability, so it must lie between 0 and 1, and be neither");
    }
    const std::vector<std::string> classes = Decision(options, model).classes();
    const std::vector<std::string> passing = passing_classes(given, classes);
    for (const std::string& name : classes)
        options.groups[std::ranges::count(passing, name) > 0 ? "gradable" : "ungradable"].push_back(name);
    if (options.groups.size() < 2)
        throw InputError("quality_decision.gradable lists every class, so the check would reject nothing\n"
                         "list only those that pass");
    options.healthy = {passing.front()};
    if (options.cuts.empty()) options.threshold = given.threshold;
    return {options, model};
}

} // namespace

void QualityDecision::declare(Params<QualityDecision>& params) {
    params.add("gradable", &QualityDecision::gradable, "The classes that pass, unless one of two is named gradable");
    params.add("threshold", &QualityDecision::threshold,
               "Rejects above this probability of being ungradable; for a score, where it is cut");
}

QualityCheck::QualityCheck(Host host, const QualityOptions& options) try
    : predictor_(host, options.quality),
      decision_(decision_of(options.quality_decision.value_or(QualityDecision()), info_of_trained(predictor_.model()))),
      threshold_(options.quality_decision.value_or(QualityDecision()).threshold.value_or(0.5)) {
} catch (const InputError& error) {
    const std::string_view cause = error.what();
    throw InputError(fmt::format("in [quality]: {}{}", cause,
                                 cause.find("model.") == std::string_view::npos
                                     ? ""
                                     : "\nfor the check, write quality.KEY in place of model.KEY"));
}

double QualityCheck::margin(std::size_t index, const std::string& image) const {
    return decision_.judge(predictor_.outputs(index, image), rejection).margin;
}

std::string QualityCheck::description() const {
    return fmt::format("{}; {} {:.6g}", predictor_.description(),
                       decision_.scores() ? "its score is cut at" : "rejects above a probability of", threshold_);
}

Value QualityCheck::to_value() const {
    std::vector<std::size_t> gradable;
    for (std::size_t i = 0; i < decision_.classes().size(); ++i)
        if (decision_.answer_for(decision_.classes()[i]) != rejection) gradable.push_back(i);
    return Value::table({{"model", predictor_.info()},
                         {"description", description()},
                         {"threshold", threshold_},
                         {"gradable", gradable}});
}

} // namespace fovea::pipeline
