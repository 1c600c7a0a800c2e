#include "numerics/metrics/intervals.hpp"
#include "runs/sections.hpp"
#include "tasks/results/measure.hpp"

#include <numeric>

namespace fovea::compare {
namespace {

using results::add;
using results::estimate_in;
using results::Keys;

/// For one data set: the figures of each model in each case. They are null where it has no images.
using DataSetResults = std::vector<std::vector<Value>>;

/// The scores of two runs are on different scales. So the AUC of pooled runs is the mean of each one's own, weighted by
/// its photographs. A run that has none, as a fold with one class, is left out.
blocks::Estimate pooled_auc(const Cell& cell, const results::Rows& rows, std::uint64_t seed) {
    struct Part {
        results::Rows rows;
        std::vector<std::size_t> places = {}; ///< in the pooled rows
        results::Statistic auc = {};
    };
    std::map<const results::Answer*, const ImageResult*> as_run;
    for (const auto& [key, seen] : cell) as_run[seen.taken.of] = &seen;
    std::map<const ComparedRun*, Part> parts;
    for (std::size_t i = 0; i < rows.size(); ++i) {
        const ImageResult& seen = *as_run.at(rows.all[i].of);
        if (!seen.entry->question().ranks) return {};
        Part& part = parts.try_emplace(seen.entry, Part{{seen.entry->question()}}).first->second;
        part.rows.all.push_back(seen.taken);
        part.places.push_back(i);
    }
    for (auto& [entry, part] : parts) part.auc = results::NamedFigure("auc").figure->over(part.rows);
    const auto mean = [&](metrics::Weights weights) {
        double sum = 0;
        double images = 0;
        for (const auto& [entry, part] : parts) {
            std::vector<float> own(part.places.size());
            std::ranges::transform(part.places, own.begin(),
                                   [&](std::size_t i) { return static_cast<float>(metrics::weight_of(weights, i)); });
            const double auc = part.auc(own);
            if (std::isnan(auc)) continue;
            const double count = std::reduce(own.begin(), own.end());
            sum += auc * count;
            images += count;
        }
        return std::vector{images > 0 ? sum / images : undefined};
    };
    return metrics::bootstrap(rows.size(), rows.patients(), seed, mean).front();
}

Value figures_of(const Comparison& comparison, const Cell& cell, std::uint64_t seed) {
    if (cell.empty()) return {};
    const bool labelled = !cell.begin()->second.taken.item().label.empty();
    const Keys keys = comparison.attacked() ? Keys{"accuracy",
                                                   "clean_accuracy",
                                                   "attacked_accuracy",
                                                   "verified_accuracy",
                                                   "clean_type_ii_error",
                                                   "type_ii_error",
                                                   "diseased_turned_healthy",
                                                   "type_i_error",
                                                   "sensitivity",
                                                   "specificity",
                                                   "dice",
                                                   "worst_dice",
                                                   "worst_change",
                                                   "largest_fall",
                                                   "largest_rise"}
                                            : results::usual_keys({"type_ii_error", "type_i_error"});
    const Keys by_patient = comparison.attacked() ? Keys{"sensitivity", "specificity"} : results::usual_keys();
    return with_strata(rows_of(cell), [&](const results::Rows& rows) {
        Value figures = measure(rows, keys, seed);
        if (!comparison.attacked() && !rows.question.ranks) {
            const auto [auc, low, high] = pooled_auc(cell, rows, seed);
            if (!std::isnan(auc))
                figures.set("auc", auc).set("intervals", Value(figures["intervals"]).set("auc", Range{low, high}));
        }
        return figures.update(labelled ? measure_patients(rows, by_patient, seed) : Value());
    });
}

void add_plot(Summary& summary, const Comparison& comparison, const DataSetResults& models, const std::string& key,
              const std::string& on) {
    const auto lacks = [&](const std::vector<Value>& cases) { return std::isnan(cases.front()[key].number()); };
    if (std::ranges::all_of(models, lacks)) return;
    const results::Figure& figure = *results::NamedFigure(key).figure;
    blocks::Plot plot{figure.column.title + on,
                      {comparison.attacked() ? "Perturbation" : "Model"},
                      {figure.column.title, figure.column.format}};
    if (figure.better == results::Better::higher) plot.y.range = figure.range;
    for (std::size_t model = 0; model < models.size(); ++model) {
        if (models[model].front().is_null()) continue;
        if (comparison.attacked() || plot.series.empty())
            plot.series.push_back({comparison.attacked() ? comparison.models()[model] : "", "bars"});
        for (std::size_t i = 0; i < models[model].size(); ++i)
            metrics::add_point(plot.series.back(), comparison.attacked() ? i : model,
                               estimate_in(models[model][i], key));
    }
    if (!comparison.attacked()) plot.x.names = comparison.models();
    else std::ranges::transform(comparison.cases(), std::back_inserter(plot.x.names), &ComparedCase::title);
    for (std::size_t i = 0; i < plot.x.names.size(); ++i) plot.x.ticks.push_back(static_cast<double>(i));
    add(summary, {plot});
}

/// As in Table 7 of the paper on DIRECT-LSR: a column for each case, and a row for each model and figure. The `lower`
/// figure has no value as taken.
void add_by_case(std::vector<Value>& tables, const Comparison& comparison, const DataSetResults& models,
                 const std::string& upper, const std::string& lower, blocks::Table table) {
    table.columns = {{"Model"}, {"Images", "integer"}, {"Figure"}};
    for (const ComparedCase& each : comparison.cases()) table.columns.push_back({each.title(), "percent"});
    for (std::size_t model = 0; model < models.size(); ++model) {
        const std::vector<Value>& cases = models[model];
        if (!cases.front().has(upper)) continue;
        for (const std::string& key : {upper, lower}) {
            std::vector<Value>& row = table.rows.emplace_back(std::vector<Value>{
                comparison.models()[model], cases.front()["images"], results::NamedFigure(key).column().title});
            for (const Value& each : cases)
                row.push_back(key == lower && &each == cases.data() ? Value() : Value(estimate_in(each, key)));
        }
    }
    if (!table.rows.empty()) tables.emplace_back(table);
}

/// From the summary's `results`: the terminal's table, and those by patient and by stratum.
void add_listings(Summary& summary, bool attacked) {
    std::vector<blocks::Column> columns{{"Data"}, {"Model"}};
    if (attacked) columns.insert(columns.begin() + 1, {"Perturbation"});
    results::FigureTable images(columns);
    results::FigureTable patients(columns);
    std::vector<Value> strata;
    for (const Value& result : summary.figures["results"].items()) {
        const std::string where =
            results::case_title(result) + (result.has("optimizer") ? ", " + result["optimizer"].text() : "");
        std::vector<Value> cells{result["data"], result["model"]};
        if (attacked) cells.insert(cells.begin() + 1, where);
        images.add(cells, result);
        if (result.has("patients")) patients.add(cells, result);
        for (Value table : results::strata_tables(result))
            strata.push_back(table.set("title", fmt::format("{}: {} on {}, {}", table["title"].text(),
                                                            result["model"].text(), result["data"].text(), where)));
    }
    summary.table = images.of(attacked ? Keys{"images", "clean_accuracy", "attacked_accuracy", "verified_accuracy",
                                              "type_ii_error", "type_i_error", "dice", "worst_dice", "worst_change"}
                                       : Keys{"images", "accuracy", "f1_weighted", "mcc", "auc", "type_ii_error",
                                              "type_i_error", "dice", "mae", "bias"});
    for (const blocks::Table& table :
         attacked ? std::vector{images.of(results::quantity_keys())}
                  : std::vector{summary.table, images.of(results::further_keys(), "Further figures")})
        if (table.columns.size() > columns.size()) add(summary, {table});
    if (!patients.empty())
        add(summary, {patients.of({"patients.count", "patients.sensitivity", "patients.specificity"}, "By patient",
                                  "A patient is diseased if any photograph is, and referred if any is. Under attack, a "
                                  "diseased patient is missed only if every referred photograph can be turned.")});
    add(summary, strata);
}

} // namespace

void add_results(Summary& summary, const Comparison& comparison, std::uint64_t seed) {
    Value entries = Value::list();
    std::vector<Value> tables{blocks::Heading{"The models"}};
    for (std::size_t data = 0; data < comparison.data().size(); ++data) {
        DataSetResults models(comparison.models().size());
        for (std::size_t i = 0; i < comparison.cases().size(); ++i)
            for (std::size_t model = 0; model < models.size(); ++model) {
                const Value& figures =
                    models[model].emplace_back(figures_of(comparison, comparison.cell(model, data, i), seed));
                if (figures.is_null() || (comparison.attacked() && i == 0)) continue;
                entries.push(Value::table({{"model", comparison.models()[model]}, {"data", comparison.data()[data]}})
                                 .update(comparison.attacked() ? comparison.cases()[i].keys() : Value())
                                 .update(figures));
            }
        const std::string on = " on " + comparison.data()[data];
        for (const char* key : {"accuracy", "type_ii_error", "type_i_error", "auc", "dice", "mae"})
            add_plot(summary, comparison, models, key, on);
        if (!comparison.attacked()) continue;
        add_by_case(tables, comparison, models, "accuracy", "verified_accuracy",
                    {.title = "Accuracy" + on,
                     .caption =
                         "Under a perturbation, accuracy is at the worst case found. Verified accuracy rests on an "
                         "estimated bound, and is no proof."});
        add_by_case(tables, comparison, models, "type_ii_error", "diseased_turned_healthy",
                    {.title = "Missed disease" + on,
                     .caption = "Type II errors are the share of all diseased eyes that end up called healthy. Turned "
                                "healthy is the same among those that the model gets right as taken."});
    }
    summary.figures.set("results", entries);
    add(summary, tables);
    add_listings(summary, comparison.attacked());
}

} // namespace fovea::compare
