#include "errors.hpp"

#include "tasks/results/measure.hpp"

namespace fovea::document {

using results::Row;

blocks::Table errors_table(const results::Rows& answered, std::uint64_t seed) {
    constexpr double sure = 0.9;
    const results::Question& question = answered.question;
    blocks::Table table{
        "Analysis of the errors",
        {{"Label"},
         {"Images", "integer"},
         {"Errors", "integer"},
         {"Share wrong", "percent"},
         {"Most often called"},
         {"Sent the wrong way", "integer", "diseased eyes that are cleared, or healthy ones that are referred"},
         {"Confident", "integer", "errors in which the wrong answer has a probability of 90% or more"},
         {"Patients with several", "integer", "patients with more than one such error"}},
        {},
        "Errors that are confident, or that repeat within a patient, will not be mended by another "
        "threshold or a second photograph. The run's own report shows the most confident."};
    for (const auto& [label, rows] : answered.by([](const Row& row) { return row.item().label; })) {
        const results::Rows errors = rows.where(std::not_fn(&Row::right));
        const auto called = errors.by([&](const Row& row) { return question.answers[row.predicted]; });
        const auto commonest =
            std::ranges::max_element(called, {}, [](const auto& each) { return each.second.size(); });
        const auto patients = errors.by([](const Row& row) { return std::to_string(row.patient); });
        const auto if_known = [](bool known, std::size_t count) { return known ? Value(count) : Value(); };
        table.rows.push_back({label, rows.size(), errors.size(), share(rows, std::not_fn(&Row::right), seed),
                              called.empty() ? "" : commonest->first,
                              if_known(question.knows_health(),
                                       errors.count([](const Row& row) { return row.referred != row.diseased; })),
                              if_known(question.has_probabilities, errors.count([&](const Row& row) {
                                  return question.has_probabilities && row.of->probabilities[row.predicted] >= sure;
                              })),
                              if_known(question.names_patients, std::ranges::count_if(patients, [](const auto& each) {
                                           return each.second.size() > 1;
                                       }))});
    }
    return table;
}

} // namespace fovea::document
