#include "held_out.hpp"

#include "imaging/maps/overlay.hpp"
#include "numerics/metrics/bootstrap.hpp"

#include <algorithm>
#include <cmath>

namespace fovea::train {

std::vector<Outputs> answers(const Model& model, bool detector, ConstBatch images) {
    const std::ptrdiff_t width = model.info().outputs;
    std::vector<float> outputs(images.count * width);
    model.forward(images, outputs);
    if (!std::ranges::all_of(outputs, [](float output) { return std::isfinite(output); }))
        throw Error("the training diverged: the model gives NaN or infinity\nlower task.learning_rate");
    std::vector<Outputs> answers;
    const ModelInfo form{.outputs = model.info().outputs, .output = detector ? "score" : model.info().output};
    const pipeline::Decision decision({}, form);
    for (auto row = outputs.begin(); row != outputs.end(); row += width) {
        const std::vector<double> own = detector ? std::vector<double>{*row} : decision.logits({row, row + width});
        answers.emplace_back(own.begin(), own.end());
    }
    return answers;
}

std::vector<Outputs> answers(const Model& model, bool detector, BatchLoader& batch_loader,
                             BatchLoader::Indices indices) {
    std::vector<Outputs> all;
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
