#include "worklist.hpp"

#include "imaging/maps/map_files.hpp"
#include "numerics/metrics/wording.hpp"
#include "tasks/images/preview.hpp"
#include "tasks/pipeline/records/image_recorder.hpp"
#include "tasks/results/tables.hpp"

#include <algorithm>
#include <cmath>
#include <numeric>

namespace fovea::predict {
namespace {

using results::Answer;
using results::RecordedAnswers;

void add_maps(Summary& summary, const RecordedAnswers& answers, std::span<const results::Row> order) {
    constexpr std::size_t shown = 24;
    const Value info = answers.run().find("map");
    if (info.is_null() || order.empty()) return;
    results::add(summary,
                 {blocks::Heading{order.size() > shown ? fmt::format("Maps of the first {}", shown) : "Maps", 2},
                  blocks::Text{maps::legend(info.as<MapInfo>()), "note"}});
    for (const results::Row& row : order.first(std::min(shown, order.size()))) {
        const Value record = answers.record_of(*row.of);
        summary.blocks.emplace_back(
            blocks::Pictures{row.item().name,
                             {{record["photograph"].text(), "photograph"}, {record["map"].text(), "map"}},
                             fmt::format("Answer: {}. Probability of disease: {}.", answers.predicted(*row.of),
                                         metrics::percent(row.probability))});
    }
}

/// A column of worklist.csv if it has a name, and of the report's table if it has a title.
struct Column {
    std::string name;
    blocks::Column shown;
    std::function<Value(const Answer&)> cell;
};

/// Undefined for a classifier that does not know which answers are healthy.
double score_of(const Answer& answer) {
    return std::isnan(answer.score) ? answer.suspicion : answer.score;
}

/// The first three are all that a skipped photograph has.
std::vector<Column> columns_of(const RecordedAnswers& answers, const Trusts& trust) {
    const auto predicted = [&](const Answer& answer) {
        if (answer.status == results::Status::answered) return answers.predicted(answer);
        return std::string(answer.status == results::Status::rejected ? "ungradable" : "not assessed");
    };
    std::vector<Column> columns{
        {"image", {"Image"}, [](const Answer& answer) { return answer.item.name; }},
        {"group", {"Patient"}, [](const Answer& answer) { return answer.item.group; }},
        {"predicted", {"Answer"}, predicted},
        {"score",
         {"Score", "number", answers.decision().scores() ? "" : "the model's own log odds of disease"},
         score_of}};
    if (const auto& calibrator = answers.recorded.calibrator()) {
        const auto usual = [&calibrator](const Answer& answer) { return calibrator->supports(score_of(answer)); };
        columns.insert(columns.end(),
                       {{"probability", {"Probability of disease", "percent"}, &Answer::probability},
                        {"outside_support", {}, [usual](const Answer& answer) { return usual(answer) ? 0 : 1; }},
                        {"",
                         {"Note", "text",
                          "an unusual score lies beyond most that the calibrator saw, so its probability is less sure"},
                         [usual](const Answer& answer) { return usual(answer) ? "" : "unusual score"; }},
                        {"map", {}, [&](const Answer& answer) { return Value(answers.record_of(answer)["map"]); }}});
    }
    const auto finding = [](const Answer& answer) {
        return answer.status == results::Status::answered ? answer.reason : std::nullopt;
    };
    if (answers.assessed().count([&](const results::Row& row) { return finding(*row.of).has_value(); }) > 0)
        columns.push_back({"finding", {"Finding", "text", "what adds most to the model's score"}, finding});
    for (const auto& [name, cell] : trust_columns(trust))
        columns.push_back({name, {name == "trust" ? "Trust" : "Reason"}, cell});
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

void add_worklist(Summary& summary, const RecordedAnswers& answers, const Trusts& trust) {
    results::Rows order = answers.assessed();
    // A home alone, which a model may carry unasked, must not push a diseased eye down the list.
    const bool by_trust = answers.recorded.checked() ||
                          order.count([](const results::Row& row) { return !row.of->findings.empty(); }) > 0;
    std::ranges::stable_sort(order.all, {}, [&](const results::Row& row) {
        const double score = score_of(*row.of);
        return std::pair(by_trust ? trust.at(row.of->index).level : Trust::Level::steady,
                         std::isnan(score) ? 0 : -score);
    });

    const std::vector<Column> columns = columns_of(answers, trust);
    std::vector<std::string> header;
    blocks::Table table{.title = by_trust ? "The least trusted first" : "From the highest score down",
                        .caption = "worklist.csv holds the same."};
    for (const Column& column : columns) {
        if (!column.name.empty()) header.push_back(column.name);
        if (!column.shown.title.empty()) table.columns.push_back(column.shown);
    }
    files::CsvWriter csv(header);
    const auto list = [&](const Answer& answer, std::span<const Column> filled) {
        std::vector<Value> row;
        std::vector<Value>& shown = table.rows.emplace_back();
        for (const Column& column : filled) {
            if (!column.name.empty()) row.push_back(column.cell(answer));
            if (!column.shown.title.empty()) shown.push_back(column.cell(answer));
        }
        shown.resize(table.columns.size());
        row.resize(header.size());
        csv.row(row);
    };
    for (const results::Row& row : order) list(*row.of, columns);
    for (const results::Row& row : answers.rows().with(results::Status::skipped))
        list(*row.of, std::span(columns).first(3));
    answers.run().write("worklist.csv", csv.text());
    results::add(summary, {blocks::Heading{"Worklist"}, table});
    add_maps(summary, answers, order.all);
}

} // namespace fovea::predict
