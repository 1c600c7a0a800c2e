// A number against its label (Bland and Altman, 1986), and against its own value for the clean photograph.
#include "tasks/results/figure.hpp"

#include <cmath>

namespace fovea::results {
namespace {

bool has_true_scores(const Rows& rows) {
    return rows.question.measures("score") && !rows.question.decides;
}

bool has_changes(const Rows& rows) {
    return rows.question.measures("score") && were_searched(rows);
}

double error_of(const Row& row) {
    return row.of->score - row.of->true_score;
}

/// The mean error, and 1.96 of its sample standard deviations to one side.
template <int Side> Statistic limit_of_agreement(const Rows& rows) {
    return [errors = rows.column<double>(error_of)](metrics::Weights weights) {
        const double bias = metrics::mean(errors, weights);
        double count = 0;
        double squares = 0;
        for (std::size_t i = 0; i < errors.size(); ++i) {
            count += metrics::weight_of(weights, i);
            squares += metrics::weight_of(weights, i) * std::pow(errors[i] - bias, 2);
        }
        return bias + Side * 1.96 * std::sqrt(squares / (count - 1));
    };
}

double fall_of(const Row& row) {
    return std::fmax(0, row.of->score - row.finding->lowest);
}

double rise_of(const Row& row) {
    return std::fmax(0, row.finding->highest - row.of->score);
}

/// A sample says nothing of how far beyond its largest the next may lie, so there is no interval.
template <double (*Change)(const Row&)> blocks::Estimate largest(const Rows& rows, std::uint64_t /*seed*/) {
    return {std::ranges::max(rows.column<double>(Change))};
}

} // namespace

Figures measurements() {
    Figures figures{
        {.key = "mae",
         .column = {"Mean absolute error", "number"},
         .better = Better::lower,
         .applies = has_true_scores,
         .statistic =
             [](const Rows& rows) { return mean_of(rows, [](const Row& row) { return std::abs(error_of(row)); }); }},
        {.key = "bias",
         .column = {"Bias", "number", "the mean of the score minus the label"},
         .better = Better::neither,
         .applies = has_true_scores,
         .statistic = [](const Rows& rows) { return mean_of(rows, error_of); }},
        {.key = "lower_limit_of_agreement",
         .column = {"Lower limit of agreement", "number", "the bias minus 1.96 standard deviations of the error"},
         .applies = has_true_scores,
         .statistic = limit_of_agreement<-1>},
        {.key = "upper_limit_of_agreement",
         .column = {"Upper limit of agreement", "number", "the bias plus 1.96 standard deviations of the error"},
         .better = Better::lower,
         .applies = has_true_scores,
         .statistic = limit_of_agreement<1>},
        {.key = "worst_change",
         .column = {"Worst change", "number", "up or down; the mean over the photographs"},
         .better = Better::lower,
         .applies = has_changes,
         .statistic =
             [](const Rows& rows) {
                 return mean_of(rows, [](const Row& row) { return std::max(fall_of(row), rise_of(row)); });
             },
         .on_request = true},
        {.key = "largest_fall",
         .column = {"Largest fall", "number", "of any photograph's score"},
         .better = Better::lower,
         .applies = has_changes,
         .estimate = largest<fall_of>,
         .method = "None.",
         .on_request = true},
        {.key = "largest_rise",
         .column = {"Largest rise", "number", "of any photograph's score"},
         .better = Better::lower,
         .applies = has_changes,
         .estimate = largest<rise_of>,
         .method = "None.",
         .on_request = true}};
    for (Figure& figure : figures) figure.range.reset();
    return figures;
}

} // namespace fovea::results
