#include "worklist.hpp"

#include "imaging/maps/map_files.hpp"
#include "numerics/metrics/wording.hpp"
#include "tasks/images/preview.hpp"
#include "tasks/pipeline/records/image_recorder.hpp"

#include <algorithm>
#include <cmath>
#include <numeric>

namespace fovea::predict {
namespace {

void add_maps(Run run, const pipeline::Predictions& predictions, std::span<const std::size_t> order, Summary& summary) {
    constexpr std::size_t shown = 24;
    const Value info = run.find("map");
    if (info.is_null() || order.empty()) return;
    summary.blocks.insert(
        summary.blocks.end(),
        {blocks::Heading{order.size() > shown ? fmt::format("Maps of the first {}", shown) : "Maps", 2},
         blocks::Text{maps::legend(info.as<MapInfo>()), "note"}});
    for (const std::size_t i : order.first(std::min(shown, order.size()))) {
        const Value& record = predictions.record(i).all;
        summary.blocks.emplace_back(
            blocks::Pictures{predictions.items()[i].name,
                             {{record["photograph"].text(), "photograph"}, {record["map"].text(), "map"}},
                             fmt::format("Answer: {}. Probability of disease: {}.", predictions.predicted(i),
                                         metrics::percent(predictions.probability(i)))});
    }
}

/// A column of worklist.csv if it has a name, and of the report's table if it has a title.
struct Column {
    std::string name;
    blocks::Column shown;
    std::function<Value(std::size_t image)> cell;
};

/// Undefined for a classifier that does not know which answers are healthy.
double score_of(const pipeline::Predictions& predictions, std::size_t image) {
    const pipeline::Decision& decision = predictions.decision();
    return decision.scores() || decision.knows_health() ? decision.disease_score(predictions.outputs(image))
                                                        : undefined;
}

std::vector<Column> columns_of(const pipeline::Predictions& predictions, const std::vector<Trust>& trust) {
    const auto score = [&](std::size_t i) { return score_of(predictions, i); };
    std::vector<Column> columns{
        {"image", {"Image"}, [&](std::size_t i) { return predictions.items()[i].name; }},
        {"group", {"Patient"}, [&](std::size_t i) { return predictions.items()[i].group; }},
        {"predicted",
         {"Answer"},
         [&](std::size_t i) { return predictions.gradable(i) ? predictions.predicted(i) : "ungradable"; }},
        {"score",
         {"Score", "number", predictions.decision().scores() ? "" : "the model's own log odds of disease"},
         score}};
    if (const auto& calibrator = predictions.recorded().calibrator()) {
        const auto usual = [&calibrator, score](std::size_t i) { return calibrator->supports(score(i)); };
        columns.insert(columns.end(),
                       {{"probability",
                         {"Probability of disease", "percent"},
                         [&](std::size_t i) { return predictions.probability(i); }},
                        {"outside_support", {}, [usual](std::size_t i) { return usual(i) ? 0 : 1; }},
                        {"",
                         {"Note", "text",
                          "an unusual score lies beyond most that the calibrator saw, so its probability is less sure"},
                         [usual](std::size_t i) { return usual(i) ? "" : "unusual score"; }},
                        {"map", {}, [&](std::size_t i) { return predictions.record(i).all["map"]; }}});
    }
    if (!trust.empty())
        columns.insert(columns.end(), {{"trust", {"Trust"}, [&](std::size_t i) { return trust[i].word(); }},
                                       {"reason", {"Reason"}, [&](std::size_t i) { return trust[i].reason; }}});
    return columns;
}

} // namespace

pipeline::Annotate map_writer(Run run, pipeline::Setup& setup) {
    const Model& model = setup.predictor.model();
    if (!setup.calibrator || !model.has_map()) return {};
    setup.predictor.keep_maps();
    pipeline::record_once(run, "map", model.map_info(), "the scale of the model's maps");
    return [run, &setup, info = model.map_info()](const pipeline::Loaded& image, std::size_t place) {
        const std::string& name = setup.data.items()[image.index].name;
        const std::span<const float> map = setup.predictor.map(place);
        maps::require_finite(map, setup.predictor.model().title(), name);
        const std::string photograph = maps::stem_in("pictures", name) + ".jpg";
        run.write(photograph, pipeline::preview(image.picture));
        return Value::table(
            {{"photograph", photograph},
             {"map", maps::write_overlay(run, maps::stem_in("maps/model-map", name), image.picture, map, info)}});
    };
}

void add_worklist(Run run, const pipeline::Predictions& predictions, const std::vector<Trust>& trust,
                  Summary& summary) {
    std::vector<std::size_t> order(predictions.items().size());
    std::iota(order.begin(), order.end(), 0);
    std::ranges::stable_sort(order, {}, [&](std::size_t image) {
        const double score = score_of(predictions, image);
        return std::pair(trust.empty() ? Trust::Level::steady : trust[image].level, std::isnan(score) ? 0 : -score);
    });

    const std::vector<Column> columns = columns_of(predictions, trust);
    std::vector<std::string> header;
    blocks::Table table{.title = trust.empty() ? "From the highest score down" : "The least trusted first",
                        .caption = "worklist.csv holds the same."};
    for (const Column& column : columns) {
        if (!column.name.empty()) header.push_back(column.name);
        if (!column.shown.title.empty()) table.columns.push_back(column.shown);
    }
    files::CsvWriter csv(header);
    for (const std::size_t image : order) {
        std::vector<Value> row;
        std::vector<Value>& shown = table.rows.emplace_back();
        for (const Column& column : columns) {
            if (!column.name.empty()) row.push_back(column.cell(image));
            if (!column.shown.title.empty()) shown.push_back(column.cell(image));
        }
        csv.row(row);
    }
    for (const Item& item : predictions.recorded().skipped()) {
        std::vector<Value> row{item.name, item.group, "not assessed"};
        table.rows.emplace_back(row).resize(table.columns.size());
        row.resize(header.size());
        csv.row(row);
    }
    run.write("worklist.csv", csv.text());
    summary.blocks.insert(summary.blocks.end(), {blocks::Heading{"Worklist"}, table});
    add_maps(run, predictions, order, summary);
}

} // namespace fovea::predict
