#include "tasks/results/answers.hpp"

#include "tasks/identity/patient.hpp"

#include <unordered_map>

namespace fovea::results {

std::string Question::in_words(int answer, double value) const {
    if (!quantity) return answers.at(answer);
    return measures("dice") ? fmt::format("a Dice of {:.3f}", value) : fmt::format("{:.4g}", value);
}

void number_patients(AnswerTable& table) {
    std::unordered_map<std::string, int> numbers;
    for (Answer& answer : table.answers) {
        const auto next = static_cast<int>(&answer - table.answers.data());
        if (answer.item.group.empty()) answer.patient = next;
        else answer.patient = numbers.try_emplace(pipeline::patient_key(answer.item), next).first->second;
    }
    table.question.names_patients = !numbers.empty();
}

} // namespace fovea::results
