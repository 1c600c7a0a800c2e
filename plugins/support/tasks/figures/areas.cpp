#include "tasks/results/figure.hpp"
#include "tasks/results/plots.hpp"

namespace fovea::results {
namespace {

using Areas = metrics::Ranking::Areas;

/// With one healthy and one diseased answer, the disease's own; a mean with that of health would flatter a rare
/// disease. Otherwise the mean over the answers that occur, each against the rest.
template <double Areas::* Area> Statistic area_of(const Rows& rows) {
    std::vector<metrics::Ranking> rankings;
    if (rows.question.of_disease()) rankings.push_back(ranking_of(rows));
    else
        for (const int answer : shown_answers(rows)) rankings.push_back(ranking_of(rows.against(answer)));
    return [rankings = std::move(rankings)](metrics::Weights weights) {
        std::vector<double> areas;
        for (const metrics::Ranking& ranking : rankings)
            if (const double area = ranking.areas(weights).*Area; !std::isnan(area)) areas.push_back(area);
        return metrics::mean(areas);
    };
}

template <double Areas::* Area> Statistic area_of_disease(const Rows& rows) {
    return area_of<Area>(rows.by_health());
}

bool ranks(const Rows& rows) {
    return rows.question.ranks;
}

bool ranks_several_diseases(const Rows& rows) {
    return ranks(rows) && rows.question.healthy.size() > 2;
}

} // namespace

Figures areas() {
    return {{.key = "auc",
             .column = {"AUC", "number",
                        "the chance that an image of a class ranks above one of the rest; 0.5 by guessing"},
             .applies = ranks,
             .statistic = area_of<&Areas::auc>},
            {.key = "average_precision",
             .column = {"Average precision", "number"},
             .applies = ranks,
             .statistic = area_of<&Areas::average_precision>,
             .step = 1},
            {.key = "disease_auc",
             .column = {"AUC of any disease", "number"},
             .applies = ranks_several_diseases,
             .statistic = area_of_disease<&Areas::auc>},
            {.key = "disease_average_precision",
             .column = {"Average precision of any disease", "number"},
             .applies = ranks_several_diseases,
             .statistic = area_of_disease<&Areas::average_precision>,
             .step = 1}};
}

} // namespace fovea::results
