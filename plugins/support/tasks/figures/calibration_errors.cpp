#include "tasks/results/figure.hpp"
#include "tasks/results/plots.hpp"

namespace fovea::results {

Figures calibration_errors() {
    return {{.key = "ece",
             .column = {"ECE", "number",
                        "expected calibration error, the mean gap between a probability and how often it comes true"},
             .better = Better::lower,
             .applies = has_probabilities,
             .estimate = [](const Rows& rows, std::uint64_t) { return reliability_of(rows).expected_error(); },
             .method = "The figure, give or take a 95% bound on the summed sampling error of its ten bins."},
            {.key = "mce",
             .column = {"MCE", "number", "the widest gap between a probability and how often it comes true"},
             .better = Better::lower,
             .applies = has_probabilities,
             .estimate = [](const Rows& rows, std::uint64_t) { return reliability_of(rows).maximum_error(); },
             .method = "From Wilson's intervals of the ten bins, widened so that all hold together (Bonferroni).",
             .on_request = true}};
}

} // namespace fovea::results
