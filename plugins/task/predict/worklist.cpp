#include "worklist.hpp"

#include "maps/map_files.hpp"
#include "metrics/wording.hpp"
#include "pipeline/ledger.hpp"
#include "pipeline/preview.hpp"

#include <algorithm>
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
        const Value record = run.find(pipeline::image_key(predictions.index(i)));
        summary.blocks.emplace_back(
            blocks::Pictures{predictions.items()[i].name,
                             {{record["photograph"].text(), "photograph"}, {record["map"].text(), "map"}},
                             fmt::format("Answer: {}. Probability of disease: {}.", predictions.predicted(i),
                                         metrics::percent(predictions.probability(i)))});
    }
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

void add_worklist(Run run, const pipeline::Predictions& predictions, Summary& summary) {
    const auto score = [&](std::size_t image) {
        return predictions.decision().disease_score(predictions.outputs(image));
    };
    std::vector<std::size_t> order(predictions.items().size());
    std::iota(order.begin(), order.end(), 0);
    std::ranges::stable_sort(order, std::greater(), score);

    files::CsvWriter csv({"image", "group", "predicted", "score", "probability", "outside_support", "map"});
    blocks::Table table{
        .title = "From the highest score down",
        .columns = {{"Image"},
                    {"Patient"},
                    {"Answer"},
                    {"Score", "number", predictions.decision().scores() ? "" : "the model's own log odds of disease"},
                    {"Probability of disease", "percent"},
                    {"Note", "text",
                     "an unusual score lies beyond most that the calibrator saw, so its probability is less sure"}},
        .caption = "worklist.csv holds the same, and names each map."};
    for (const std::size_t i : order) {
        const Item& item = predictions.items()[i];
        const bool usual = predictions.recorded().calibrator()->supports(score(i));
        std::vector<Value> row{item.name,    item.group, predictions.predicted(i), score(i), predictions.probability(i),
                               usual ? 0 : 1};
        row.push_back(run.find(pipeline::image_key(predictions.index(i)))["map"]);
        csv.row(row);
        row.pop_back();
        row.back() = usual ? "" : "unusual score";
        table.rows.push_back(std::move(row));
    }
    for (const Item& item : predictions.recorded().skipped()) {
        csv.row({item.name, item.group, "not assessed", {}, {}, {}, {}});
        table.rows.push_back({item.name, item.group, "not assessed", {}, {}, {}});
    }
    run.write("worklist.csv", csv.text());
    summary.blocks.insert(summary.blocks.end(), {blocks::Heading{"Worklist"}, table});
    add_maps(run, predictions, order, summary);
}

} // namespace fovea::predict
