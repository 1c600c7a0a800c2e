#include "pipeline/cautions.hpp"

#include <fmt/format.h>

namespace fovea::pipeline {

void add_trained_on(Run run, std::size_t images, Summary& summary) {
    if (run.find(trained_on_key).is_null()) return;
    std::vector<std::string> names;
    run.each(std::string(trained_on_key) + '/', [&](const Value& name) { names.push_back(name.text()); });
    summary.figures.set("trained_on", names.size());
    if (names.empty()) return;
    summary.blocks.emplace_back(
        blocks::Text{fmt::format("the model was trained on {} of these images (of {} in all), such as {}, so the "
                                 "results flatter it\ntake the part that it has not seen, with data.split",
                                 names.size(), images, names.front()),
                     "warning"});
}

void AnswerVariety::add(const std::string& truth, const std::string& answer) {
    if (images_++ == 0) {
        truth_ = truth;
        answer_ = answer;
    }
    truths_differ_ = truths_differ_ || truth != truth_;
    answers_differ_ = answers_differ_ || answer != answer_;
}

void AnswerVariety::add(const Value& record, const Decision& decision) {
    std::string truth = record["label"].value_or("");
    if (const auto right = decision.answer_for(truth); right && !truth.empty()) truth = decision.answers()[*right];
    const auto outputs = record["outputs"].as<std::vector<float>>();
    if (decision.answers().empty()) add(truth, fmt::to_string(decision.score(outputs)));
    else add(truth, decision.answers().at(outputs.empty() ? record["predicted"].as<int>() : decision.answer(outputs)));
}

void AnswerVariety::warn_if_none(Summary& summary) const {
    // Without labels, a few photographs may well deserve the same answer.
    constexpr std::size_t many = 10;
    if (answers_differ_ || !(truths_differ_ || (truth_.empty() && images_ >= many))) return;
    summary.blocks.emplace_back(blocks::Text{
        fmt::format("the model gives the same answer, \"{}\", to all {} photographs{}\ncheck its threshold, and that "
                    "model.mean, model.std and model.fit are those of its training",
                    answer_, images_, truths_differ_ ? " whatever their label, so its figures show no skill" : ""),
        "warning"});
}

} // namespace fovea::pipeline
