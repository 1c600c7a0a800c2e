#include "baseline.hpp"

#include "numerics/metrics/estimates.hpp"
#include "tasks/decision/colour_baseline.hpp"
#include "tasks/results/measure.hpp"
#include "tasks/results/paired.hpp"
#include "tasks/results/tables.hpp"

#include <fmt/format.h>

#include <algorithm>
#include <cmath>

namespace fovea::evaluate {
namespace {

constexpr const char* distance_key = "colour_distance";

double distance_of(const results::RecordedAnswers& answers, const results::Answer& answer) {
    return answers.record_of(answer)[distance_key].number();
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

std::vector<results::RecordedAnswers::Column> baseline_column(const results::RecordedAnswers& answers) {
    const results::Rows rows = answers.assessed();
    if (rows.empty() || std::isnan(distance_of(answers, *rows.all.front().of))) return {};
    return {{distance_key, [&](const results::Answer& answer) { return distance_of(answers, answer); }}};
}

void add_baseline(Summary& summary, const results::RecordedAnswers& answers, std::uint64_t seed) {
    if (baseline_column(answers).empty() || !answers.table.question.knows_health()) return;
    const results::Rows by_detector = answers.answered().by_health();
    results::Rows by_colour = by_detector;
    for (results::Row& row : by_colour.all) row.suspicion = distance_of(answers, *row.of);
    if (by_colour.count([](const results::Row& row) { return std::isnan(row.suspicion); }) > 0) return;

    const auto auc_of = [&](const results::Rows& rows) {
        return results::estimate_in(results::measure(rows, {"auc"}, seed), "auc");
    };
    const blocks::Estimate colour = auc_of(by_colour);
    if (std::isnan(colour.value)) return;
    const blocks::Estimate gain =
        results::difference(*results::NamedFigure("auc").figure, by_colour, by_detector, seed).change;
    const metrics::Estimates figures{
        "", by_colour.size(), {{"detector_auc", auc_of(by_detector)}, {"auc", colour}, {"gain", gain}}};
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
