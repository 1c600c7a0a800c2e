#include "numerics/metrics/agreement.hpp"

#include "tasks/results/figure.hpp"

namespace fovea::results {
namespace {

template <double metrics::Agreement::* Member> Statistic agreement_of(const Rows& rows) {
    const std::vector<int>& grades = rows.question.grades;
    if (Member == &metrics::Agreement::kappa && grades.empty()) return [](metrics::Weights) { return undefined; };
    const auto graded = [&](int Row::* answer) {
        return rows.column<int>([&](const Row& row) { return grades.empty() ? row.*answer : grades[row.*answer]; });
    };
    return [truth = graded(&Row::truth), given = graded(&Row::predicted)](metrics::Weights weights) {
        return metrics::agreement(truth, given, weights).*Member;
    };
}

} // namespace

Figures agreement() {
    using metrics::Agreement;
    return {{.key = "f1_weighted",
             .column = {"Weighted F1", "number"},
             .applies = decides,
             .statistic = agreement_of<&Agreement::f1_weighted>},
            {.key = "f1_macro",
             .column = {"Macro F1", "number"},
             .applies = decides,
             .statistic = agreement_of<&Agreement::f1_macro>},
            {.key = "mcc",
             .column = {"MCC", "number", "Matthews's correlation of answer and label: 0 by chance, 1 if perfect"},
             .applies = decides,
             .statistic = agreement_of<&Agreement::mcc>,
             .range = Range{-1, 1}},
            {.key = "kappa_quadratic",
             .column = {"Quadratic kappa", "number", "only for grades in a known order, as task.grades states it"},
             .applies = decides,
             .statistic = agreement_of<&Agreement::kappa>,
             .range = Range{-1, 1}}};
}

} // namespace fovea::results
