#include "tasks/results/held_out.hpp"

#include "tasks/pipeline/names.hpp"

namespace fovea::results {

HeldOut::HeldOut(const std::vector<std::string>& classes, std::vector<std::string> healthy)
    : healthy_(std::move(healthy)) {
    if (classes.empty()) {
        table_.question = {
            .answers = {"healthy", "diseased"}, .healthy = {true, false}, .decides = false, .ranks = true};
        return;
    }
    const ModelInfo model{.outputs = static_cast<int>(classes.size()), .classes = classes, .output = "logits"};
    table_.question = question_of(decision_.emplace(pipeline::DecisionOptions(), model), healthy_);
}

void HeldOut::add(const Item& item, const std::string& hash, std::vector<float> outputs) {
    Answer& answer = table_.answers.emplace_back(Answer{.item = item, .hash = hash, .outputs = std::move(outputs)});
    if (decision_) {
        judge(answer, *decision_, table_.question);
        return;
    }
    answer.truth = healthy_.empty() || pipeline::find_name(healthy_, item.label) ? 0 : 1;
    answer.suspicion = answer.score = answer.outputs.front();
}

AnswerTable HeldOut::finish() && {
    number_patients(table_);
    return std::move(table_);
}

std::map<std::string, AnswerTable> held_out_parts(Run run, const std::vector<std::string>& healthy) {
    const Value result = run.find("result");
    const Value split = run.find("split");
    const auto classes = run.find(pipeline::setup_key)["details"]["classes"].as<std::vector<std::string>>();
    std::map<std::string, std::pair<HeldOut, std::size_t>> parts;
    std::size_t image = 0;
    const pipeline::ImageRecords recorded(run, [&](const pipeline::ImageRecord& record) {
        if (result.is_null()) return;
        const std::string& part = split.at(image++).text();
        if (!result.has(part)) return;
        if (!parts.contains(part)) parts.try_emplace(part, HeldOut(classes, healthy), 0);
        auto& [held_out, taken] = parts.at(part);
        const Value& outputs = result[part].at(taken++);
        held_out.add(record.item, record.hash,
                     outputs.is_list() ? outputs.as<std::vector<float>>() : std::vector{outputs.as<float>()});
    });
    std::map<std::string, AnswerTable> tables;
    for (auto& [name, part] : parts) tables.emplace(name, std::move(part.first).finish());
    return tables;
}

} // namespace fovea::results
