#include "held_out.hpp"

#include "imaging/maps/overlay.hpp"
#include "numerics/metrics/bootstrap.hpp"

#include <algorithm>
#include <cmath>

namespace fovea::train {
namespace {

/// One logit z counts as (0, z), and one probability p as (1 - p, p).
Answer log_probabilities(Answer outputs, bool probabilities) {
    constexpr double least = std::numeric_limits<float>::min();
    if (outputs.size() == 1) outputs.insert(outputs.begin(), probabilities ? 1 - outputs.front() : 0);
    if (probabilities)
        for (double& output : outputs) output = std::log(std::max(output, least));
    // The greatest is left out of the sum, so that sure answers still differ, and rank by their logits.
    const auto greatest = std::ranges::max_element(outputs);
    const double top = *greatest;
    double others = 0;
    for (const double& output : outputs) others += &output == &*greatest ? 0 : std::exp(output - top);
    for (double& output : outputs) output = output - top - std::log1p(others);
    return outputs;
}

} // namespace

std::vector<Answer> answers(const Model& model, bool detector, ConstBatch images) {
    const std::ptrdiff_t width = model.info().outputs;
    std::vector<float> outputs(images.count * width);
    model.forward(images, outputs);
    if (!std::ranges::all_of(outputs, [](float output) { return std::isfinite(output); }))
        throw Error("the training diverged: the model gives NaN or infinity\nlower task.learning_rate");
    std::vector<Answer> answers;
    for (auto row = outputs.begin(); row != outputs.end(); row += width)
        answers.push_back(detector ? Answer{*row}
                                   : log_probabilities({row, row + width}, model.info().output == "probabilities"));
    return answers;
}

std::vector<Answer> answers(const Model& model, bool detector, BatchLoader& batch_loader,
                            BatchLoader::Indices indices) {
    std::vector<Answer> all;
    batch_loader.each(indices, {}, [&](BatchLoader::Indices /*batch*/, ConstBatch images) {
        std::ranges::move(answers(model, detector, images), std::back_inserter(all));
    });
    return all;
}

// Colour starts at the level that a typical healthy eye passes in one lit pixel of two hundred. It is strongest ten
// times as far beyond as that is from the median pixel. Medians over the eyes keep one bad photograph from setting the
// scale.
std::optional<Range> map_scale(const Model& model, BatchLoader& batch_loader, BatchLoader::Indices healthy) {
    std::vector<double> middles;
    std::vector<double> tops;
    batch_loader.each(healthy, {}, [&](BatchLoader::Indices batch, ConstBatch images) {
        std::vector<float> outputs(batch.size() * model.info().outputs);
        const std::vector<float> all = model.map(images, outputs);
        const std::size_t area = images.extent().area();
        for (std::size_t i = 0; i < batch.size(); ++i) {
            const std::vector<double> lit =
                maps::within_disc(std::span(all).subspan(i * area, area), batch_loader.picture(batch[i]));
            middles.push_back(metrics::quantile(lit, 0.5));
            tops.push_back(metrics::quantile(lit, 0.995));
        }
    });
    const double middle = metrics::quantile(middles, 0.5);
    const double top = metrics::quantile(tops, 0.5);
    return top > middle ? std::optional(Range{top, top + 10 * (top - middle)}) : std::nullopt;
}

} // namespace fovea::train
