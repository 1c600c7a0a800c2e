#include "held_out.hpp"

#include "maps/overlay.hpp"
#include "metrics/bootstrap.hpp"

#include <algorithm>

namespace fovea::train {

std::vector<double> answers(const Model& model, bool detector, Feed& feed, Feed::Indices indices) {
    std::vector<double> answers;
    const std::size_t width = model.info().outputs;
    feed.each(indices, {}, [&](Feed::Indices batch, ConstBatch images) {
        std::vector<float> outputs(batch.size() * width);
        model.forward(images, outputs);
        if (!std::ranges::all_of(outputs, [](float output) { return std::isfinite(output); }))
            throw Error("the training diverged: the model gives NaN or infinity\nlower task.learning_rate");
        for (std::size_t i = 0; i < batch.size(); ++i) {
            const auto row = std::span(outputs).subspan(i * width, width);
            answers.push_back(detector ? row.front()
                                       : static_cast<double>(std::ranges::max_element(row) - row.begin()));
        }
    });
    return answers;
}

// Colour starts at the level that a typical healthy eye passes in one lit pixel of two hundred. It is strongest ten
// times as far beyond as that is from the median pixel. Medians over the eyes keep one bad photograph from setting the
// scale.
std::optional<Range> map_scale(const Model& model, Feed& feed, Feed::Indices healthy) {
    std::vector<double> middles;
    std::vector<double> tops;
    feed.each(healthy, {}, [&](Feed::Indices batch, ConstBatch images) {
        std::vector<float> outputs(batch.size() * model.info().outputs);
        const std::vector<float> all = model.map(images, outputs);
        const std::size_t area = images.extent().area();
        for (std::size_t i = 0; i < batch.size(); ++i) {
            const std::vector<double> lit =
                maps::within_disc(std::span(all).subspan(i * area, area), feed.picture(batch[i]));
            middles.push_back(metrics::quantile(lit, 0.5));
            tops.push_back(metrics::quantile(lit, 0.995));
        }
    });
    const double middle = metrics::quantile(middles, 0.5);
    const double top = metrics::quantile(tops, 0.5);
    return top > middle ? std::optional(Range{top, top + 10 * (top - middle)}) : std::nullopt;
}

} // namespace fovea::train
