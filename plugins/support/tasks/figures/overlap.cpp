// How far masks agree with their references. Each photograph weighs the same, as in MONAI's DiceMetric.
#include "tasks/results/figure.hpp"

#include <cmath>

namespace fovea::results {
namespace {

bool has_dice(const Rows& rows) {
    return rows.question.measures("dice");
}

/// A mask that the quality check keeps back does no harm.
double dice_at_worst_case(const Row& row) {
    return row.finding->rejected ? row.dice : row.finding->value;
}

} // namespace

Figures overlap() {
    return {{.key = "dice",
             .column = {"Dice", "number", "the mean over the photographs; two empty masks score 1"},
             .applies = has_dice,
             .statistic = [](const Rows& rows) { return mean_of(rows, &Row::dice); }},
            {.key = "above_min_dice",
             .column = {"Masks above the least Dice", "percent"},
             .applies = [](const Rows& rows) { return has_dice(rows) && !std::isnan(rows.question.quantity->limit); },
             .hit = [](const Row& row) { return among(true, row.right); }},
            {.key = "worst_dice",
             .column = {"Worst Dice", "number", "the mean over the photographs, each at the worst case found"},
             .applies = [](const Rows& rows) { return has_dice(rows) && were_searched(rows); },
             .statistic = [](const Rows& rows) { return mean_of(rows, dice_at_worst_case); },
             .on_request = true}};
}

} // namespace fovea::results
