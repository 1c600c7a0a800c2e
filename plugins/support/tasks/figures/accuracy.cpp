#include "tasks/results/figure.hpp"

namespace fovea::results {

Figures accuracy() {
    return {{.key = "accuracy", .column = {"Accuracy", "percent"}, .applies = decides, .hit = [](const Row& row) {
                 return among(true, row.right);
             }}};
}

} // namespace fovea::results
