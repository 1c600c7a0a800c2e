#include "tasks/pipeline/records/cautions.hpp"

#include "tasks/identity/patient.hpp"
#include "tasks/identity/provenance.hpp"
#include "tasks/stored/records.hpp"

#include <fmt/format.h>

namespace fovea::pipeline {

void add_trained_on(Run run, std::size_t images, Summary& summary) {
    if (run.find(trained_on_key).is_null()) return;
    std::vector<Overlap> overlaps;
    run.each(std::string(trained_on_key) + '/',
             [&](const Value& record) { overlaps.push_back(stored::overlap(record).as<Overlap>()); });
    summary.figures.set("trained_on", overlaps.size());
    for (const std::string& warning : warnings_of(overlaps, images))
        summary.blocks.emplace_back(blocks::Text{warning, "warning"});
}

void AnswerVariety::add(const std::string& truth, const std::string& answer) {
    if (images_++ == 0) {
        truth_ = truth;
        answer_ = answer;
    }
    truths_differ_ = truths_differ_ || truth != truth_;
    answers_differ_ = answers_differ_ || answer != answer_;
}

void AnswerVariety::add(const ImageRecord& record, const Decision& decision) {
    std::string truth = record.item.label;
    const std::vector<float>& outputs = record.prediction.outputs;
    if (decision.answers().empty()) {
        add(truth, fmt::to_string(decision.score(outputs)));
        return;
    }
    const int answer = outputs.empty() ? record.all["predicted"].as<int>() : decision.answer(outputs);
    if (const auto right = decision.answer_for(truth); right && !truth.empty()) {
        truth = decision.answers()[*right];
        if (decision.knows_health()) {
            Patient& patient = patients_[patient_key(record.item)];
            patient = {patient.diseased || !decision.healthy(*right), patient.referred || !decision.healthy(answer)};
        }
    }
    add(truth, decision.answers().at(answer));
}

void AnswerVariety::warn_if_none(Summary& summary) const {
    // A few photographs may well get the same answer.
    constexpr std::size_t many = 10;
    std::size_t healthy = 0;
    bool all_referred = true;
    for (const auto& [name, patient] : patients_) {
        healthy += patient.diseased ? 0 : 1;
        all_referred = all_referred && patient.referred;
    }
    if (answers_differ_ && all_referred && healthy >= many)
        summary.blocks.emplace_back(blocks::Text{
            fmt::format("the model refers every patient, the {} healthy ones too, so its sensitivity shows "
                        "no skill\nit needs a higher threshold, or to tell the two apart better",
                        healthy),
            "warning"});
    const bool should_differ = truths_differ_ || (truth_.empty() && images_ >= many);
    if (answers_differ_ || !should_differ) return;
    summary.blocks.emplace_back(blocks::Text{
        fmt::format("the model gives the same answer, \"{}\", to all {} photographs{}\ncheck its threshold, and that "
                    "model.mean, model.std and model.fit are those of its training",
                    answer_, images_, truths_differ_ ? " whatever their label, so its figures show no skill" : ""),
        "warning"});
}

} // namespace fovea::pipeline
