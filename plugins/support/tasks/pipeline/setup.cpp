#include "tasks/pipeline/setup.hpp"

#include "tasks/decision/class_order.hpp"
#include "tasks/images/fellow_eyes.hpp"

#include <fovea/trainer.hpp>

#include <fmt/ranges.h>

#include <algorithm>
#include <ranges>

namespace fovea::pipeline {

ModelInfo info_of_trained(const Model& model) {
    if (model.has_training() && !Trainer(model).training().trained)
        throw InputError(model.title() +
                         " has no weights\nrun the task \"train\", and give its folder model/ as model.weights");
    return model.info();
}

void refuse_unknown_labels(const Data& data, const Decision& decision) {
    std::vector<std::string> all;
    std::vector<std::string> unknown;
    for (const auto& [label, count] : data.labels()) {
        all.push_back(label);
        if (!decision.answer_for(label)) unknown.push_back(label);
    }
    if (unknown.empty()) return;
    const bool detector = decision.scores() && decision.answers().size() == 2;
    const auto listed = [](const auto& names) {
        return fmt::format("{:.300}", fmt::to_string(fmt::join(names, ", ")));
    };
    throw InputError(
        fmt::format("the data has labels that the model does not know: {}\nthe data's labels: {}\nthe "
                    "model's classes: {}\nrename or merge labels with data.label_map = {{ \"{}\" = "
                    "\"CLASS\" }}, or name the classes with model.classes{}",
                    listed(unknown), listed(all), listed(decision.classes()), unknown.front(),
                    detector ? "\nfor a detector it is enough to list the healthy labels in decision.healthy" : ""));
}

Setup::Setup(Host host, const SetupOptions& options, Labels labels, const QualityOptions& check)
    : data(host, options.data, options.seed), predictor(host, options.model),
      calibrator(read_calibrator(host, options.calibrator, info_of_trained(predictor.model()))),
      decision(decide(options.decision, predictor.info(), calibrator)) {
    if (!check.quality.is_null()) quality.emplace(host, check);
    else if (check.quality_decision)
        throw InputError("[quality_decision] has no check to decide for\nadd [quality], or leave it out");
    if (labels == Labels::any) return;
    if (labels == Labels::required && data.labels().empty())
        throw InputError("this task needs labels, and the data has none\n"
                         "put each class in a sub-folder of its own, or use the task \"predict\"");
    data.skip_unlabelled();
    warn_of_fellow_eyes(host, data.items());
    if (decision.answers().empty()) return;
    refuse_unknown_labels(data, decision);
    warn_of_numbers_sorted_as_text(host, data, predictor.info());
    const auto labels_in_use = data.labels();
    const auto is_healthy = [&](const auto& entry) { return decision.healthy(*decision.answer_for(entry.first)); };
    // Where any label is accepted, a misspelt healthy one shows only in this way.
    if (decision.takes_any_label() && !labels_in_use.empty() && std::ranges::none_of(labels_in_use, is_healthy))
        host.warn(fmt::format(
            "every label of the data counts as diseased: {}\nif some mean healthy, list them in decision.healthy",
            fmt::join(std::views::keys(labels_in_use), ", ")));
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
