// What a search did to the answers that were right as taken.
#include "tasks/results/figure.hpp"

#include <cmath>

namespace fovea::results {
namespace {

double kept_by_chance(const Row& row) {
    return 1 - row.finding->broken_share;
}

bool was_sampled(const Rows& rows) {
    return were_searched(rows) && !std::isnan(kept_by_chance(rows.all.front()));
}

} // namespace

Figures attacks() {
    return {{.key = "attack_success_rate",
             .column = {"Attack success rate", "percent", "of the right answers, those that were changed"},
             .better = Better::lower,
             .applies = decides,
             .hit = [](const Row& row) { return among(row.searched(), !row.right); },
             .on_request = true},
            {.key = "diseased_turned_healthy",
             .column = {"Turned healthy", "percent", "of the diseased eyes that are right as taken"},
             .better = Better::lower,
             .applies = refers,
             .hit = [](const Row& row) { return among(row.searched() && row.diseased, !row.referred); },
             .on_request = true},
            {.key = "chance_accuracy",
             .column = {"Accuracy by chance", "percent", "at a point drawn at random from the range"},
             .applies = was_sampled,
             .statistic = [](const Rows& rows) { return mean_of(rows, kept_by_chance); },
             .on_request = true}};
}

} // namespace fovea::results
