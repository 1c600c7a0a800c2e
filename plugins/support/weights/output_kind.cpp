#include "weights/output_kind.hpp"

#include <algorithm>
#include <cmath>
#include <numeric>

namespace fovea::weights {
namespace {

/// From 0 to `top`, or as little beyond as ONNX Runtime's approximate sigmoid goes.
bool within(std::span<const float> values, float top) {
    constexpr float slack = 1e-3F;
    return std::ranges::all_of(values, [=](float value) { return value >= -slack && value <= top + slack; });
}

bool rows_share_out(std::span<const float> values, int outputs, float whole) {
    constexpr double float16_rounding = 2e-3;
    if (outputs < 2 || !within(values, whole)) return false;
    for (auto row = values.begin(); row != values.end(); row += outputs)
        if (std::abs(std::accumulate(row, row + outputs, 0.0) / whole - 1) > float16_rounding) return false;
    return true;
}

/// The outputs for the eight colours at the corners of the RGB cube, which drive logits far, and no sigmoid out of
/// 0..1.
std::vector<float> extreme_outputs(const ModelInfo& info, const Forward& forward) {
    constexpr int corners = 8;
    std::vector<float> pixels(corners * 3 * info.size.area());
    const Batch images{pixels.data(), corners, info.size.height, info.size.width};
    for (int i = 0; i < corners; ++i)
        for (int c = 0; c < 3; ++c) std::ranges::fill(images[i].plane(c), static_cast<float>((i >> c) & 1));
    std::vector<float> outputs(static_cast<std::size_t>(corners) * info.outputs);
    forward(images, outputs);
    // A model that scales each image by its own spread has no answer for a flat one.
    std::erase_if(outputs, [](float value) { return std::isnan(value); });
    return outputs;
}

std::string for_sigmoids(Host host, const ModelInfo& info) {
    const bool stated = info.problem == "multi-label" || info.problem == "ordinal";
    if (info.output.empty() && stated) {
        host.note("the model ends in sigmoids, so its outputs are taken as probabilities");
        return "probabilities";
    }
    const std::string problem = ", and model.problem = \"multi-label\" (one for each class) or \"ordinal\" (each says "
                                "that a grade is reached)";
    host.warn("the model's outputs all lie within 0..1, yet are taken as logits\nif it ends in a sigmoid, set "
              "model.output = \"probabilities\"" +
              (stated || info.outputs == 1 ? "" : problem));
    return info.output;
}

} // namespace

std::string output_kind(Host host, const ModelInfo& info, std::span<const float> trial, const Forward& forward) {
    const std::string& declared = info.output;
    if (rows_share_out(trial, info.outputs, 100))
        host.warn("the model's outputs add up to 100, so they seem to be percentages\nexport its logits or its "
                  "probabilities instead");
    if (declared == "probabilities" && !within(trial, 1))
        throw InputError("the model's outputs are declared as probabilities, but lie outside 0..1\n"
                         "set model.output = \"logits\", which also suits a log-softmax");
    // The decision step asks what a single output is.
    const bool as_logits = declared == "logits" || (declared.empty() && info.outputs > 1);
    if (!as_logits || !within(trial, 1)) return declared;
    if (!rows_share_out(trial, info.outputs, 1))
        return within(extreme_outputs(info, forward), 1) ? for_sigmoids(host, info) : declared;
    if (declared.empty()) {
        host.note("the model ends in a softmax, so its outputs are taken as probabilities");
        return "probabilities";
    }
    host.warn("the model's outputs add up to 1, yet are declared as logits\nif it ends in a softmax, set "
              "model.output = \"probabilities\"");
    return declared;
}

} // namespace fovea::weights
