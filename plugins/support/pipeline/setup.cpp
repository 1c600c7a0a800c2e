#include "pipeline/setup.hpp"

#include <fmt/ranges.h>

namespace fovea::pipeline {
namespace {

void refuse_unknown_labels(const Data& data, const Decision& decision) {
    std::vector<std::string> all;
    std::vector<std::string> unknown;
    for (const auto& [label, count] : data.labels()) {
        all.push_back(label);
        if (!decision.answer_for(label)) unknown.push_back(label);
    }
    if (unknown.empty()) return;
    const auto listed = [](const auto& names) { return fmt::format("{:.300}", fmt::to_string(fmt::join(names, ", "))); };
    throw InputError(fmt::format("the data has labels that the model does not know: {}\nthe data's labels: {}\nthe "
                                 "model's classes: {}\nrename or merge labels with data.label_map = {{ \"{}\" = "
                                 "\"{}\" }}, or name the classes with model.classes", listed(unknown), listed(all),
                                 listed(decision.classes()), unknown.front(), decision.classes().front()));
}

} // namespace

Setup::Setup(Host host, const SetupOptions& options, Labels labels)
    : data(host, options.data, options.seed), predictor(host, options.model), decision(options.decision, predictor.info()) {
    if (labels == Labels::any) return;
    if (labels == Labels::required && data.labels().empty())
        throw InputError("this task needs labels, and the data has none\n"
                         "put each class in a sub-folder of its own, or use the task \"predict\"");
    data.skip_unlabelled();
    if (!decision.answers().empty()) refuse_unknown_labels(data, decision);
}

std::vector<std::string> Setup::plan() const {
    return {"data: " + data.description(), "model: " + predictor.description(), "answer: " + decision.rule()};
}

} // namespace fovea::pipeline
