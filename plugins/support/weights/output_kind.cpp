#include "weights/output_kind.hpp"

#include <fmt/format.h>

#include <algorithm>
#include <cmath>
#include <numeric>

namespace fovea::weights {
namespace {

/// A model's outputs for some images.
class Trials {
public:
    Trials(const ModelInfo& info, std::span<const float> outputs) : size_(info.size), width_(info.outputs) {
        add(outputs);
    }

    /// Adds those for the eight flat images at the corners of a cube of colours.
    void add_corners(const Forward& forward, float low, float high) {
        constexpr int corners = 8;
        std::vector<float> pixels(corners * 3 * size_.area());
        const Batch images{pixels.data(), corners, size_.height, size_.width};
        for (int i = 0; i < corners; ++i)
            for (int c = 0; c < 3; ++c) std::ranges::fill(images[i].plane(c), ((i >> c) & 1) != 0 ? high : low);
        std::vector<float> outputs(corners * width_);
        forward(images, outputs);
        add(outputs);
    }

    /// From 0 to `top`, or as little beyond as ONNX Runtime's approximate sigmoid goes.
    bool within(float top) const {
        constexpr float slack = 1e-3F;
        const auto inside = [=](float value) { return value >= -slack && value <= top + slack; };
        return std::ranges::all_of(rows_, [&](const Row& row) { return std::ranges::all_of(row, inside); });
    }

    /// Whether each row adds up to `whole`. An output of 8 bits may be a step of 1/256 off, and one in bfloat16 less.
    bool share_out(float whole) const {
        const double rounding = std::clamp(static_cast<double>(width_) / 256, 0.01, 0.05);
        return width_ > 1 && !rows_.empty() && within(whole) && std::ranges::all_of(rows_, [&](const Row& row) {
                   return std::abs(std::accumulate(row.begin(), row.end(), 0.0) / whole - 1) <= rounding;
               });
    }

    /// The most that any output moves between the images.
    float movement() const {
        float most = 0;
        for (const Row& one : rows_)
            for (const Row& other : rows_)
                for (std::size_t i = 0; i < width_; ++i) most = std::max(most, one[i] - other[i]);
        return most;
    }

private:
    using Row = std::vector<float>;

    void add(std::span<const float> outputs) {
        for (; width_ > 0 && outputs.size() >= width_; outputs = outputs.subspan(width_)) {
            const Row row(outputs.begin(), outputs.begin() + static_cast<std::ptrdiff_t>(width_));
            // A model that scales each image by its own spread has no answer for a flat one.
            if (std::ranges::none_of(row, [](float value) { return std::isnan(value); })) rows_.push_back(row);
        }
    }

    Extent size_;
    std::size_t width_;
    std::vector<Row> rows_;
};

bool has_sigmoids(const ModelInfo& info) {
    return info.problem == "multi-label" || info.problem == "ordinal";
}

/// Throws an InputError unless the outputs, which have stayed within 0..1 so far, may be logits after all.
void require_logits(Trials& trials, const ModelInfo& info, const Forward& forward) {
    const bool softmax = trials.share_out(1);
    // Far beyond black and white, logits that were small by chance grow, and a sigmoid only saturates.
    constexpr float far = 1000;
    trials.add_corners(forward, -far, far);
    // An untrained network hardly heeds its input, which leaves the matter to the user's word.
    constexpr float plain_movement = 0.1F;
    const bool declared = !info.output.empty();
    if (!trials.within(1) || trials.movement() <= (declared ? plain_movement : 0)) return;

    const std::string problem = "model.problem = \"multi-label\" (a sigmoid for each class) or \"ordinal\" (each says "
                                "that a grade is reached)";
    if (!declared)
        throw InputError("the model's outputs stay within 0..1 but do not add up to 1, so it seems to end in a sigmoid"
                         "\nset " +
                         problem + "; or if they are something else, say what in model.output");
    const bool settled = softmax || has_sigmoids(info) || info.outputs == 1;
    throw InputError(fmt::format("model.output is \"logits\", but the outputs stay within 0..1 whatever the input, so "
                                 "the model ends in a {}\nset model.output = \"probabilities\"{}",
                                 softmax ? "softmax" : "sigmoid", settled ? "" : ", and " + problem));
}

} // namespace

std::string output_kind(Host host, const ModelInfo& info, std::span<const float> trial, const Forward& forward) {
    const std::string& declared = info.output;
    if (declared == "mask" && std::ranges::any_of(trial, [](float value) { return value > 1; }) &&
        std::ranges::all_of(trial, [](float value) { return value >= 0 && value == std::floor(value); }))
        throw InputError("the model gives whole numbers for the pixels\nexport it without its argmax or threshold");
    // The decision step asks what a single output is.
    if (declared == "score" || declared == "mask" || (declared.empty() && info.outputs == 1)) return declared;
    Trials trials(info, trial);
    for (const float whole : {100.0F, 255.0F}) {
        if (!trials.share_out(whole)) continue;
        trials.add_corners(forward, 0, 1); // one image may give that sum by chance
        if (trials.share_out(whole))
            throw InputError(fmt::format("the model's outputs add up to {}, so they are neither logits nor "
                                         "probabilities\nexport it without that scale, or set model.output = \"score\"",
                                         whole));
    }
    if (declared == "probabilities" && !trials.within(1))
        throw InputError("the model's outputs are declared as probabilities, but lie outside 0..1\n"
                         "set model.output = \"logits\", which also suits a log-softmax");
    if (declared == "probabilities" || !trials.within(1)) return declared;

    trials.add_corners(forward, 0, 1);
    if (!trials.within(1)) return declared;
    if (declared.empty() && (has_sigmoids(info) || trials.share_out(1))) {
        host.note(fmt::format("the model ends in {}, so its outputs are taken as probabilities",
                              has_sigmoids(info) ? "sigmoids" : "a softmax"));
        return "probabilities";
    }
    require_logits(trials, info, forward);
    return declared;
}

} // namespace fovea::weights
