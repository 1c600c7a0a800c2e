#include "baseline.hpp"

#include "numerics/metrics/estimates.hpp"
#include "numerics/metrics/ranking.hpp"

#include <fmt/format.h>

#include <algorithm>
#include <cmath>

namespace fovea::evaluate {
namespace {

constexpr const char* distance_key = "colour_distance";

double distance_of(const pipeline::Predictions& predictions, std::size_t image) {
    return predictions.record(image).all[distance_key].number();
}

} // namespace

pipeline::Annotate baseline_recorder(Host host, const pipeline::Setup& setup) {
    if (!setup.decision.scores()) return {};
    const auto baseline = pipeline::ColourBaseline::of_model(host, setup.predictor.model());
    if (!baseline) return {};
    return [baseline](const pipeline::Loaded& image, std::size_t /*place*/) {
        return Value::table({{distance_key, baseline->distance(pipeline::colours_of(image.picture))}});
    };
}

std::vector<pipeline::Predictions::Column> baseline_column(const pipeline::Predictions& predictions) {
    if (predictions.items().empty() || std::isnan(distance_of(predictions, 0))) return {};
    return {{distance_key, [&](std::size_t image) { return distance_of(predictions, image); }}};
}

void add_baseline(Summary& summary, const pipeline::Predictions& predictions, const LabelledAnswers& cases,
                  std::uint64_t seed) {
    const auto distances =
        column<double>(cases, [&](const LabelledAnswer& each) { return distance_of(predictions, each.image); });
    if (std::ranges::any_of(distances, [](double distance) { return std::isnan(distance); })) return;
    const auto diseased = column<char>(cases, &LabelledAnswer::diseased);
    const metrics::Ranking by_colour(distances, diseased);
    if (std::isnan(by_colour.areas().auc)) return;
    const metrics::Ranking by_detector(column<double>(cases, &LabelledAnswer::suspicion), diseased);

    metrics::Estimates figures{.images = cases.size()};
    figures.resample({"detector_auc", "auc", "gain"}, column<int>(cases, &LabelledAnswer::group), seed,
                     [&](metrics::Weights weights) {
                         const double own = by_detector.areas(weights).auc;
                         const double colour = by_colour.areas(weights).auc;
                         return std::vector{own, colour, own - colour};
                     });
    const blocks::Estimate colour = *figures.find("auc");
    const blocks::Estimate gain = *figures.find("gain");
    const std::string text = fmt::format("Colour and sharpness alone give an AUC of {:.2f}{}.", colour.value,
                                         gain.value > 0 && gain.low <= 0 ? "; the detector's lead may be chance" : "");
    summary.figures.set("colour_baseline", figures);
    pipeline::add_to_finding(summary, text);
    summary.blocks.insert(
        summary.blocks.end(),
        {blocks::Heading{"Beside colour alone"},
         blocks::Table{.columns = {{"Detector's AUC", "number"}, {"Colour's AUC", "number"}, {"Gain", "number"}},
                       .rows = {{*figures.find("detector_auc"), colour, gain}},
                       .caption = "The baseline scores a photograph by how far its colour and sharpness lie from those "
                                  "of the detector's healthy training eyes. Below each figure is its 95% interval."}});
    if (gain.value <= 0)
        summary.blocks.emplace_back(blocks::Text{
            fmt::format(
                "the detector does not beat colour and sharpness alone, whose AUC is {:.2f}, so it has not been "
                "shown to see disease\ncheck that healthy and diseased eyes come from the same cameras",
                colour.value),
            "warning"});
}

} // namespace fovea::evaluate
