#include "tasks/results/figure.hpp"

namespace fovea::results {
namespace {

Statistic mean_of_both_rates(const Rows& rows) {
    return [sensitivity = NamedFigure("sensitivity").figure->over(rows),
            specificity = NamedFigure("specificity").figure->over(rows)](metrics::Weights weights) {
        return (sensitivity(weights) + specificity(weights)) / 2;
    };
}

} // namespace

Figures balanced_accuracy() {
    return {{.key = "balanced_accuracy",
             .column = {"Balanced accuracy", "percent", "the mean of sensitivity and specificity"},
             .applies = refers,
             .statistic = mean_of_both_rates,
             .on_request = true}};
}

} // namespace fovea::results
