#include "weights/output_kind.hpp"

#include <algorithm>
#include <cmath>
#include <numeric>

namespace fovea::weights {
namespace {

bool rows_add_up_to_one(std::span<const float> values, int outputs) {
    constexpr double float16_rounding = 2e-3;
    for (auto row = values.begin(); row != values.end(); row += outputs)
        if (std::abs(std::accumulate(row, row + outputs, 0.0) - 1) > float16_rounding) return false;
    return true;
}

} // namespace

std::string output_kind(Host host, const std::string& declared, std::span<const float> trial, int outputs) {
    const bool within_unit = std::ranges::all_of(trial, [](float value) { return value >= 0 && value <= 1; });
    const bool softmax = outputs > 1 && within_unit && rows_add_up_to_one(trial, outputs);
    if (declared.empty() && softmax) {
        host.note("the model ends in a softmax, so its outputs are taken as probabilities");
        return "probabilities";
    }
    if (declared == "logits" && softmax)
        host.warn("the model's outputs add up to 1, yet are declared as logits\nif it ends in a softmax, set "
                  "model.output = \"probabilities\"");
    if (declared.empty() && outputs > 1 && within_unit)
        host.warn("the model's outputs lie within 0..1, yet are taken as logits\nset model.output to \"logits\", or to "
                  "\"probabilities\" if it ends in a sigmoid");
    if (declared == "probabilities" &&
        std::ranges::any_of(trial, [](float value) { return value < 0 || value > 1.001F; }))
        throw InputError("the model's outputs are declared as probabilities, but lie outside 0..1\n"
                         "set model.output = \"logits\", which also suits a log-softmax");
    return declared;
}

} // namespace fovea::weights
