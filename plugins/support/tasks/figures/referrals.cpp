#include "tasks/results/figure.hpp"

namespace fovea::results {

Figures referrals() {
    return {{.key = "sensitivity",
             .column = {"Sensitivity", "percent", "of the eyes that have the condition, those found"},
             .applies = refers,
             .hit = [](const Row& row) { return among(row.diseased, row.referred); }},
            {.key = "specificity",
             .column = {"Specificity", "percent", "of the eyes without it, those cleared"},
             .applies = refers,
             .hit = [](const Row& row) { return among(!row.diseased, !row.referred); }},
            {.key = "precision",
             .column = {"Precision", "percent", "of the eyes given this answer, those that have it"},
             .applies = refers,
             .hit = [](const Row& row) { return among(row.referred, row.diseased); },
             .on_request = true},
            {.key = "type_ii_error",
             .column = {"Type II errors", "percent", "diseased eyes that are called healthy"},
             .better = Better::lower,
             .applies = refers,
             .hit = [](const Row& row) { return among(row.diseased, !row.referred); },
             .on_request = true},
            {.key = "type_i_error",
             .column = {"Type I errors", "percent", "healthy eyes that are called diseased"},
             .better = Better::lower,
             .applies = refers,
             .hit = [](const Row& row) { return among(!row.diseased, row.referred); },
             .on_request = true},
            {.key = "called_diseased",
             .column = {"Called diseased", "percent"},
             .better = Better::neither,
             .applies = refers,
             .hit = [](const Row& row) { return among(true, row.referred); },
             .on_request = true}};
}

} // namespace fovea::results
