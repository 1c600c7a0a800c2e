#include "tasks/pipeline/repeatability.hpp"

#include "tasks/pipeline/stopwatch.hpp"

#include <algorithm>
#include <cmath>

namespace fovea::pipeline {
namespace {

constexpr double share_of_model_time = 0.02;
/// Two steps of a float16, for sums whose order varies from call to call.
constexpr double same_call_rounding = 2e-3;
/// Another batch size selects other kernels, which a deep network in bfloat16 feels this much.
constexpr double other_batch_rounding = 5e-2;
constexpr double float32_rounding = 1e-5;

/// The greatest difference. It is infinite where only one of the two is a finite number.
double gap_between(std::span<const float> first, std::span<const float> second) {
    double gap = 0;
    for (std::size_t i = 0; i < first.size(); ++i) {
        if (std::isfinite(first[i]) != std::isfinite(second[i])) return std::numeric_limits<double>::infinity();
        if (std::isfinite(first[i])) gap = std::max<double>(gap, std::abs(first[i] - second[i]));
    }
    return gap;
}

std::vector<float> outputs_of(const Model& model, ConstBatch batch) {
    std::vector outputs(static_cast<std::size_t>(batch.count) * model.info().outputs,
                        std::numeric_limits<float>::quiet_NaN());
    model.forward(batch, outputs);
    return outputs;
}

} // namespace

bool Repeatability::check(const Model& model, ConstBatch batch, std::span<const float> outputs, double seconds) {
    for (const float output : outputs)
        if (std::isfinite(output)) largest_ = std::max<double>(largest_, std::abs(output));
    // A score has a scale of its own, which may be tiny.
    unit_ = largest_ + (model.info().output == "score" ? 0 : 1);
    if (fixed_graph_) return true;
    seconds_left_ += share_of_model_time * seconds;
    const auto due = [&](double spent) { return repeats_ < enough_repeats && spent < seconds_left_; };
    const bool first_batch = batch.count > 1 && !std::exchange(met_batch_, true);
    if (!first_batch && !due(0)) return true;

    const Stopwatch stopwatch;
    const ConstBatch first{batch.data, 1, batch.height, batch.width};
    const std::vector<float> alone =
        batch.count > 1 ? outputs_of(model, first) : std::vector(outputs.begin(), outputs.end());
    do {
        repeat(model, first, alone);
    } while (due(stopwatch.seconds()));
    bool independent = other_batch_agrees(alone, outputs.first(alone.size()));
    if (!independent) repeat(model, batch, outputs);
    else if (first_batch) independent = !depends_on_neighbour(model, batch[0]);
    seconds_left_ -= stopwatch.seconds();
    return independent;
}

bool Repeatability::depends_on_neighbour(const Model& model, ConstImage image) {
    std::vector<float> values(2 * image.size());
    std::ranges::copy(image.values(), values.data() + image.size());
    const ConstBatch pair{values.data(), 2, image.height, image.width};
    const auto after = [&](float offset, float gain) {
        std::ranges::transform(image.values(), values.begin(), [&](float value) { return offset + gain * value; });
        return outputs_of(model, pair);
    };
    const std::vector<float> after_dark = after(0, 0.25F);
    const std::vector<float> after_bright = after(0.5F, 0.5F);
    const std::size_t width = after_dark.size() / 2;
    const double gap = gap_between(std::span(after_dark).last(width), std::span(after_bright).last(width));
    if (gap <= float32_rounding * unit_) return false;
    repeat(model, pair, after_bright);
    return gap > 4 * noise_;
}

bool Repeatability::same_call_agrees(std::span<const float> first, std::span<const float> second) const {
    return gap_between(first, second) <= same_call_rounding * unit_;
}

bool Repeatability::other_batch_agrees(std::span<const float> first, std::span<const float> second) const {
    return gap_between(first, second) <= other_batch_rounding * (1 + largest_);
}

void Repeatability::repeat(const Model& model, ConstBatch batch, std::span<const float> outputs) {
    const std::vector<float> again = outputs_of(model, batch);
    if (!same_call_agrees(outputs, again)) refuse_random(model);
    noise_ = std::max(noise_, gap_between(outputs, again));
    ++repeats_;
}

void refuse_random(const Model& model) {
    throw InputError(model.title() + " gives other outputs when it is given the same image again\n"
                                     "switch off what is random in it, such as dropout, stochastic depth or "
                                     "augmentation at test time: in PyTorch, call eval()");
}

} // namespace fovea::pipeline
