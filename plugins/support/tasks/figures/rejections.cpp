#include "tasks/results/figure.hpp"

namespace fovea::results {

Figures rejections() {
    return {{.key = "rejected_share",
             .column = {"Share rejected", "percent", "by the quality check"},
             .better = Better::lower,
             .applies = [](const Rows&) { return true; },
             .hit = [](const Row& row) { return among(true, row.of->status == Status::rejected); },
             .on_request = true}};
}

} // namespace fovea::results
