#include "tasks/results/rows.hpp"

#include <cmath>

namespace fovea::results {
namespace {

Row as_taken(const Answer& answer, const Question& question) {
    const bool diseased = question.is_diseased(answer.truth);
    // A search calls a tie wrong, whichever answer it falls to.
    const bool judged = question.of_disease() && answer.truth != Answer::unknown;
    return {.of = &answer,
            .patient = answer.patient,
            .truth = answer.truth,
            .predicted = answer.predicted,
            .right = answer.right,
            .diseased = diseased,
            .referred = judged ? answer.right == diseased : question.is_diseased(answer.predicted),
            .suspicion = answer.suspicion,
            .probability = answer.probability,
            .dice = answer.dice};
}

} // namespace

Rows Rows::of(const AnswerTable& table) {
    Rows rows{table.question};
    rows.all.reserve(table.answers.size());
    for (const Answer& answer : table.answers) rows.all.push_back(as_taken(answer, table.question));
    return rows;
}

Rows Rows::where(const std::function<bool(const Row&)>& keep) const {
    Rows kept{question};
    std::ranges::copy_if(all, std::back_inserter(kept.all), keep);
    return kept;
}

Rows Rows::with(Status status) const {
    return where([&](const Row& row) { return row.of->status == status; });
}

std::map<std::string, Rows> Rows::by(const std::function<std::string(const Row&)>& key) const {
    std::map<std::string, Rows> parts;
    for (const Row& row : all)
        if (const std::string name = key(row); !name.empty()) parts[name].all.push_back(row);
    for (auto& [name, part] : parts) part.question = question;
    return parts;
}

Rows Rows::under(std::size_t search) const {
    Rows rows = *this;
    for (Row& row : rows.all) {
        row.finding = &row.of->findings.at(search);
        row.worst = row.finding->answer;
        row.turns = row.finding->verdict == Verdict::broken &&
                    (question.of_disease() || question.is_diseased(row.worst) != row.referred);
    }
    return rows;
}

Rows Rows::at(Stage stage) const {
    Rows rows = *this;
    for (Row& row : rows.all) {
        if (row.finding == nullptr || stage == Stage::clean) continue;
        row.predicted = row.worst;
        row.right = row.finding->verdict >= (stage == Stage::attacked ? Verdict::undecided : Verdict::robust);
        row.turnable = stage == Stage::attacked ? row.turns : !row.right;
        if (row.turnable) row.referred = !row.diseased;
    }
    return rows;
}

Rows Rows::by_health() const {
    Rows rows = *this;
    rows.question.answers = {"healthy", "diseased"};
    rows.question.healthy = {true, false};
    rows.question.grades = {0, 1};
    for (Row& row : rows.all) {
        row.truth = row.diseased ? 1 : 0;
        row.predicted = row.referred ? 1 : 0;
        row.right = row.diseased == row.referred;
    }
    return rows;
}

Rows Rows::against(int answer) const {
    Rows rows = *this;
    for (Row& row : rows.all) {
        row.diseased = row.truth == answer;
        row.referred = row.predicted == answer;
        if (!row.of->support.empty()) row.suspicion = row.of->support.at(answer);
        if (!row.of->probabilities.empty()) row.probability = row.of->probabilities.at(answer);
    }
    return rows.by_health();
}

Rows Rows::of_structure(std::size_t structure) const {
    Rows rows = *this;
    for (Row& row : rows.all) row.dice = row.of->segmentation.dices.at(structure);
    return rows;
}

Rows Rows::by_patient() const {
    std::map<int, Row> found;
    for (const Row& row : all) {
        Row& patient = found.try_emplace(row.patient, Row{.of = row.of, .patient = row.patient}).first->second;
        patient.diseased |= row.diseased;
        patient.suspicion = std::fmax(patient.suspicion, row.suspicion);
        patient.probability = std::fmax(patient.probability, row.probability);
    }
    for (const Row& row : all) {
        Row& patient = found.at(row.patient);
        patient.referred |= row.turnable ? !patient.diseased : row.referred;
    }
    Rows rows{question};
    rows.all.reserve(found.size());
    for (const auto& [number, patient] : found) rows.all.push_back(patient);
    return rows.by_health();
}

} // namespace fovea::results
