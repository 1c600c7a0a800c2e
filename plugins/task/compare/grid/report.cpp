#include "grid/report.hpp"

#include "grid/results.hpp"
#include "io/csv_writer.hpp"
#include "io/json.hpp"
#include "tasks/pipeline/names.hpp"
#include "tasks/results/tables.hpp"

#include <fmt/ranges.h>

#include <algorithm>
#include <cmath>

namespace fovea::compare {
namespace {

using GridRows = std::vector<GridResult>;

/// The value of each of the grid's keys; of a variant, its name.
Value settings_of(const Combination& run) {
    Value settings = run.labels;
    for (const std::string& key : run.labels.keys())
        if (run.overrides.has(key)) settings.set(key, run.overrides[key]);
    return settings;
}

/// The columns that say what each row is about. `of_run` gives those of the grid's keys.
std::vector<std::pair<std::string, std::vector<Value>>> heads_of(const GridRows& rows,
                                                                 Value (*of_run)(const Combination&)) {
    Value subjects;
    for (const GridResult& row : rows) subjects.update(row.subject);
    std::vector<std::pair<std::string, std::vector<Value>>> columns;
    const auto add = [&](const std::string& title, const auto& cell_of) {
        std::ranges::transform(rows, std::back_inserter(columns.emplace_back(title, std::vector<Value>()).second),
                               cell_of);
    };
    if (rows.empty()) return columns;
    for (const Value first = of_run(*rows.front().run); const std::string& key : first.keys()) {
        const auto own = [&](const GridResult& row) { return of_run(*row.run)[key]; };
        if (!subjects.has(key)) add(key, own);
        else if (std::ranges::any_of(rows, [&](const GridResult& row) { return row.subject[key] != own(row); }))
            add("grid." + key, own);
    }
    for (const std::string& key : subjects.keys()) add(key, [&](const GridResult& row) { return row.subject[key]; });
    return columns;
}

std::string as_text(const Value& value) {
    if (value.is_null()) return "";
    return value.is_text() ? value.text() : files::write_json(value);
}

std::string grid_csv(const GridRows& rows) {
    const auto heads = heads_of(rows, settings_of);
    std::vector<std::string> header{"run"};
    std::vector<std::vector<Value>> cells;
    cells.reserve(rows.size());
    for (const GridResult& row : rows) cells.push_back({row.run->name});
    for (const auto& [title, values] : heads) {
        header.push_back(title);
        for (std::size_t i = 0; i < rows.size(); ++i)
            cells[i].push_back(values[i].is_list() || values[i].is_table() ? as_text(values[i]) : values[i]);
    }
    for (const std::string& key : figure_keys(rows)) {
        const bool has_interval =
            std::ranges::any_of(rows, [&](const GridResult& row) { return row.figures["intervals"].has(key); });
        header.push_back(key);
        if (has_interval) header.insert(header.end(), {key + "_low", key + "_high"});
        for (std::size_t i = 0; i < rows.size(); ++i) {
            const blocks::Estimate estimate = results::estimate_in(rows[i].figures, key);
            cells[i].push_back(rows[i].figures[key]);
            if (has_interval) cells[i].insert(cells[i].end(), {estimate.low, estimate.high});
        }
    }
    files::CsvWriter csv(header);
    for (const std::vector<Value>& row : cells) csv.row(row);
    return csv.text();
}

/// The figures that a paper's table would show; for a task that has none of them, all that it has.
results::Keys leading_keys(const GridRows& rows) {
    results::Keys given = figure_keys(rows);
    const auto lacking = [&](const std::string& key) { return std::ranges::count(given, key) == 0; };
    results::Keys keys{"accuracy", "f1_weighted", "mcc", "auc", "sensitivity", "specificity", "dice", "mae"};
    if (!lacking("attacked_accuracy"))
        keys = {"dice",
                "worst_dice",
                "worst_change",
                "clean_accuracy",
                "attacked_accuracy",
                "verified_accuracy",
                "attack_success_rate",
                "attacked_sensitivity",
                "attacked_specificity",
                "type_ii_error",
                "type_i_error"};
    std::erase_if(keys, lacking);
    if (keys.empty()) return given;
    if (!lacking("seeds")) keys.insert(keys.begin(), "seeds");
    return keys;
}

blocks::Column figure_column(const std::string& key) {
    if (key == "seeds") return {"Seeds", "integer"};
    const results::NamedFigure named(key);
    return named.figure != nullptr ? named.column() : blocks::Column{key, "number"};
}

/// What all rows have in common goes into the caption.
blocks::Table grid_table(const GridRows& rows, const results::Keys& keys, bool averaged) {
    blocks::Table table{.rows = std::vector<std::vector<Value>>(rows.size())};
    std::vector<std::string> common;
    const auto labels = [](const Combination& run) { return run.labels; };
    const auto unseeded = [](const Combination& run) { return without_seed(run.labels); };
    for (const auto& [title, values] : heads_of(rows, averaged ? +unseeded : +labels)) {
        if (rows.size() > 1 && std::ranges::count(values, values.front()) == std::ssize(values)) {
            common.push_back(title + ": " + as_text(values.front()));
            continue;
        }
        table.columns.push_back({title});
        for (std::size_t i = 0; i < rows.size(); ++i) table.rows[i].emplace_back(as_text(values[i]));
    }
    for (const std::string& key : keys) {
        table.columns.push_back(figure_column(key));
        for (std::size_t i = 0; i < rows.size(); ++i) {
            const blocks::Estimate estimate = results::estimate_in(rows[i].figures, key);
            table.rows[i].push_back(std::isnan(estimate.low) ? Value(estimate.value) : Value(estimate));
        }
    }
    table.caption = averaged ? "Means over seeds. Their 95% intervals (Student's t) cover the seed, not the choice of "
                               "photographs."
                             : "Each interval is the run's own, at 95%.";
    if (!common.empty()) table.caption += fmt::format(" In every row, {}.", fmt::join(common, "; "));
    return table;
}

Value entry_of(const GridResult& row, const Value& settings) {
    return Value::table({{"settings", settings}}).update(row.subject).update(row.figures);
}

} // namespace

Summary report_grid(Run run, const std::vector<Combination>& combinations) {
    const GridResults recorded(run, combinations);
    const GridRows& each = recorded.all;
    const bool averaged = combinations.front().labels["seed"] != combinations.back().labels["seed"];
    const GridRows shown = averaged ? means_over_seeds(each) : each;
    run.write("grid.csv", grid_csv(each));

    Value runs = Value::list();
    blocks::Table folders{.columns = {{"Folder"}, {"What it sets"}}, .caption = "Each has its own report."};
    for (const Combination* one : recorded.finished) {
        runs.push(Value::table({{"run", one->name}, {"settings", settings_of(*one)}}));
        folders.rows.push_back({one->name, as_text(one->overrides)});
    }
    Value entries = Value::list();
    for (const GridResult& row : each) entries.push(entry_of(row, settings_of(*row.run)).set("run", row.run->name));
    Value means;
    for (const GridResult& row : averaged ? shown : GridRows())
        means.push(entry_of(row, without_seed(settings_of(*row.run))));

    const std::string finding =
        fmt::format("{} of {} over {} {} finished.", runs.size(), pipeline::counted(combinations.size(), "run"),
                    fmt::join(combinations.front().labels.keys(), ", "), runs.size() == 1 ? "is" : "are");
    Summary summary{"Grid",
                    Value::table({{"compared", "grid"}, {grid_section, runs}, {"results", entries}, {"means", means}}),
                    {blocks::Text{finding, "finding"}}};
    if (each.empty()) return summary;
    summary.table = grid_table(shown, leading_keys(shown), averaged);
    results::add(summary, {summary.table});
    if (const GridRows sources = averaged ? means_over_seeds(by_source(each)) : by_source(each); !sources.empty())
        results::add(summary, {blocks::Heading{"By source"}, grid_table(sources, leading_keys(sources), averaged)});
    if (averaged) results::add(summary, {blocks::Heading{"Each seed"}, grid_table(each, leading_keys(each), false)});
    results::add(summary, {blocks::Heading{"The runs"}, folders});
    return summary;
}

} // namespace fovea::compare
