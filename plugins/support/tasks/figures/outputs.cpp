// Summaries of the model's own numbers.
#include "tasks/results/figure.hpp"

#include <cmath>

namespace fovea::results {
namespace {

bool has_scores(const Rows& rows) {
    return !rows.empty() && !std::isnan(rows.all.front().of->score);
}

/// From the log odds, which stay exact where a probability rounds to 0.
double cross_entropy(const Row& row) {
    const double log_odds = row.of->support.at(row.truth);
    return std::max(-log_odds, 0.0) + std::log1p(std::exp(-std::abs(log_odds)));
}

Statistic median_of_healthy(const Rows& rows) {
    return [all = rows.all](metrics::Weights weights) {
        std::vector<double> scores;
        for (std::size_t i = 0; i < all.size(); ++i)
            if (!all[i].diseased)
                scores.insert(scores.end(), static_cast<std::size_t>(metrics::weight_of(weights, i)), all[i].of->score);
        return metrics::quantile(std::move(scores), 0.5);
    };
}

} // namespace

Figures outputs() {
    return {{.key = "mean_probability",
             .column = {"Mean probability of disease", "percent"},
             .better = Better::neither,
             .applies = [](const Rows& rows) { return has_probabilities(rows) && rows.question.knows_health(); },
             .statistic = [](const Rows& rows) { return mean_of(rows, &Row::probability); },
             .on_request = true},
            {.key = "mean_score",
             .column = {"Mean score", "number"},
             .better = Better::neither,
             .applies = has_scores,
             .statistic = [](const Rows& rows) { return mean_of(rows, [](const Row& row) { return row.of->score; }); },
             .range = std::nullopt,
             .on_request = true},
            {.key = "healthy_score",
             .column = {"Median score of healthy eyes", "number"},
             .better = Better::neither,
             .applies = has_scores,
             .statistic = median_of_healthy,
             .range = std::nullopt,
             .on_request = true},
            {.key = "loss",
             .column = {"Loss", "number", "the mean cross-entropy"},
             .better = Better::lower,
             .applies = [](const Rows& rows) { return has_probabilities(rows) && !has_scores(rows); },
             .statistic = [](const Rows& rows) { return mean_of(rows, cross_entropy); },
             .range = std::nullopt,
             .on_request = true}};
}

} // namespace fovea::results
