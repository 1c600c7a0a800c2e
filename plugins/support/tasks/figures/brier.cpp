#include "tasks/results/figure.hpp"

#include <cmath>

namespace fovea::results {
namespace {

/// As in scikit-learn: summed over the answers, and halved if there are two (Brier, 1950).
Statistic squared_error(const Rows& rows) {
    return mean_of(rows, [&](const Row& row) {
        if (rows.question.of_disease()) return std::pow(row.probability - (row.diseased ? 1 : 0), 2);
        double sum = 0;
        for (int answer = 0; const double probability : row.of->probabilities)
            sum += std::pow(probability - (answer++ == row.truth ? 1 : 0), 2);
        return row.of->probabilities.size() == 2 ? sum / 2 : sum;
    });
}

} // namespace

Figures brier() {
    return {{.key = "brier",
             .column = {"Brier score", "number", "the probabilities' mean squared error"},
             .better = Better::lower,
             .applies = has_probabilities,
             .statistic = squared_error,
             .range = Range{0, 2}}};
}

} // namespace fovea::results
