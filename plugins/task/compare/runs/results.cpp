#include "numerics/metrics/agreement.hpp"
#include "runs/clinic_figures.hpp"
#include "runs/sections.hpp"

#include <algorithm>
#include <cmath>

namespace fovea::compare {
namespace {

using metrics::Estimates;

void add_agreement(Estimates& into, std::vector<ImageResult> images, std::uint64_t seed) {
    std::erase_if(images, [](const ImageResult& seen) { return !seen.answered(); });
    std::map<std::string, int> numbers; // pooled runs may list their classes in different orders
    const auto number_of = [&](const std::string& name) {
        return numbers.try_emplace(name, numbers.size()).first->second;
    };
    std::vector<int> truth;
    std::vector<int> answers;
    for (const ImageResult& seen : images) {
        truth.push_back(number_of(seen.name_of(seen.eye->truth)));
        answers.push_back(number_of(seen.name_of(seen.answer())));
    }
    into.resample({"f1_weighted", "mcc"}, patients_of(images), seed, [&](metrics::Weights weights) {
        const metrics::Agreement found = metrics::agreement(truth, answers, weights);
        return std::vector{found.f1_weighted, found.mcc};
    });
}

/// The run's own, if the images are those of one run or of one of its sources.
blocks::Estimate auc_of(const std::vector<ImageResult>& images) {
    const ComparedRun& entry = *images.front().entry;
    if (std::ranges::any_of(images, [&](const ImageResult& seen) { return seen.entry != &entry; })) return {};
    const Value& figures =
        images.size() == entry.eyes.size() ? entry.figures : entry.figures["sources"][images.front().eye->item.source];
    const Value& interval = figures["intervals"]["auc"];
    if (interval.size() != 2) return {figures["auc"].number()};
    return {figures["auc"].number(), interval.at(0).number(), interval.at(1).number()};
}

std::vector<ImageResult> images_in(const Cell& cell) {
    std::vector<ImageResult> images;
    for (const auto& [key, seen] : cell) images.push_back(seen);
    return images;
}

Estimates measure(const Grid& grid, const std::vector<ImageResult>& images, std::uint64_t seed) {
    Estimates estimates{.images = images.size()};
    if (images.empty()) return estimates;
    using namespace measures;
    for (const Measure& each : grid.attacked() ? std::vector{clean, attacked, verified, missed_before, missed, turned,
                                                             alarmed, sensitivity, specificity}
                                               : std::vector{accuracy, missed, alarmed, sensitivity, specificity})
        if (grid.knows_health() || !each.is_error()) add_share(estimates, images, each, seed);
    if (grid.attacked()) return estimates;
    add_agreement(estimates, images, seed);
    estimates.figures.emplace_back("auc", auc_of(images));
    return estimates;
}

blocks::Estimate figure(const Estimates& estimates, std::string_view key) {
    const blocks::Estimate* found = estimates.find(key);
    return found != nullptr ? *found : blocks::Estimate{};
}

/// For one data set: the figures of each model in each case.
using DataSetResults = std::vector<std::vector<Estimates>>;

bool any_model_has(const DataSetResults& results, std::string_view key) {
    return std::ranges::any_of(results,
                               [&](const auto& cases) { return !std::isnan(figure(cases.front(), key).value); });
}

blocks::Plot plot_of(const Grid& grid, const DataSetResults& results, const std::string& title, const std::string& on,
                     std::string_view key) {
    const bool share = key != "auc";
    blocks::Plot plot{title + on, {grid.attacked() ? "Perturbation" : "Model"}, {title, share ? "percent" : "number"}};
    if (key != measures::missed.key && key != measures::alarmed.key) plot.y.range = Range{0, 1};
    for (std::size_t model = 0; model < results.size(); ++model) {
        if (results[model].front().images == 0) continue;
        if (grid.attacked() || plot.series.empty())
            plot.series.push_back({grid.attacked() ? grid.models()[model] : "", "bars"});
        for (std::size_t i = 0; i < results[model].size(); ++i) {
            const blocks::Estimate estimate = figure(results[model][i], key);
            blocks::Series& series = plot.series.back();
            series.x.push_back(static_cast<double>(grid.attacked() ? i : model));
            series.y.push_back(estimate.value);
            series.low.push_back(estimate.low);
            series.high.push_back(estimate.high);
        }
    }
    if (!grid.attacked()) plot.x.names = grid.models();
    else
        for (const ComparedCase& each : grid.cases()) plot.x.names.push_back(each.title());
    for (std::size_t i = 0; i < plot.x.names.size(); ++i) plot.x.ticks.push_back(static_cast<double>(i));
    return plot;
}

/// As in Table 7 of the paper on DIRECT-LSR: a column for each case, and a row for each model and figure.
blocks::Table table_of(const Grid& grid, const DataSetResults& results, const std::string& title, const Measure& upper,
                       const Measure& lower) {
    blocks::Table table{title, {{"Model"}, {"Images", "integer"}, {"Figure"}}};
    for (const ComparedCase& each : grid.cases()) table.columns.push_back({each.title(), "percent"});
    for (std::size_t model = 0; model < results.size(); ++model) {
        const std::vector<Estimates>& cases = results[model];
        if (cases.front().images == 0) continue;
        std::vector<Value> first{grid.models()[model], cases.front().images,
                                 upper.is_error() ? upper.title : "Accuracy"};
        std::vector<Value> second{grid.models()[model], cases.front().images, lower.title};
        for (const Estimates& each : cases) {
            first.emplace_back(figure(each, upper.key));
            second.emplace_back(&each == cases.data() ? blocks::Estimate{} : figure(each, lower.key));
        }
        table.rows.insert(table.rows.end(), {first, second});
    }
    table.caption = upper.is_error()
                        ? "Type II errors are the share of all diseased eyes that end up called healthy. Turned "
                          "healthy is the same among those that the model gets right as taken."
                        : "Under a perturbation, accuracy is at the worst case found. Verified accuracy rests on an "
                          "estimated bound, and is no proof.";
    return table;
}

/// A row for each model, data set and case, for the terminal and for summary.json.
void list_results(Summary& summary, const Grid& grid, const std::vector<DataSetResults>& data_sets,
                  std::uint64_t seed) {
    using Columns = std::vector<std::pair<std::string_view, blocks::Column>>;
    Columns columns = grid.attacked() ? Columns{{measures::clean.key, {"Clean", "percent"}},
                                                {measures::attacked.key, {"Attacked", "percent"}},
                                                {measures::verified.key, {"Verified (estimated)", "percent"}}}
                                      : Columns{{"accuracy", {"Accuracy", "percent"}},
                                                {"f1_weighted", {"Weighted F1", "number"}},
                                                {"mcc", {"MCC", "number"}},
                                                {"auc", {"AUC", "number"}}};
    if (grid.knows_health())
        columns.insert(columns.end(),
                       {{measures::missed.key, {"Type II", "percent", "Diseased eyes that are called healthy"}},
                        {measures::alarmed.key, {"Type I", "percent", "Healthy eyes that are called diseased"}}});
    summary.table.columns = {{"Data"}, {"Model"}, {"Images", "integer"}};
    if (grid.attacked()) summary.table.columns.insert(summary.table.columns.begin() + 1, {"Perturbation"});
    for (const auto& [key, column] : columns) summary.table.columns.push_back(column);

    Value results = Value::list();
    const auto add = [&](std::size_t data, std::size_t of_case, std::size_t model) {
        const ComparedCase& where = grid.cases()[of_case];
        const Estimates& estimates = data_sets[data][model][of_case];
        if (estimates.images == 0) return;
        Value result = Value::table({{"model", grid.models()[model]}, {"data", grid.data()[data]}});
        results.push(result.update(grid.attacked() ? where.keys() : Value())
                         .update(estimates)
                         .update(clinic_figures(images_in(grid.cell(model, data, of_case)), seed)));
        std::vector<Value> row{grid.data()[data], grid.models()[model], estimates.images};
        if (grid.attacked()) row.insert(row.begin() + 1, where.title());
        for (const auto& [key, column] : columns) row.emplace_back(figure(estimates, key));
        summary.table.rows.push_back(row);
    };
    for (std::size_t data = 0; data < data_sets.size(); ++data)
        for (std::size_t i = grid.attacked() ? 1 : 0; i < grid.cases().size(); ++i)
            for (std::size_t model = 0; model < grid.models().size(); ++model) add(data, i, model);
    summary.figures.set("results", results);
}

} // namespace

void add_results(Summary& summary, const Grid& grid, std::uint64_t seed) {
    std::vector<DataSetResults> data_sets(grid.data().size(), DataSetResults(grid.models().size()));
    for (std::size_t data = 0; data < data_sets.size(); ++data)
        for (std::size_t model = 0; model < grid.models().size(); ++model)
            for (std::size_t i = 0; i < grid.cases().size(); ++i)
                data_sets[data][model].push_back(measure(grid, images_in(grid.cell(model, data, i)), seed));
    list_results(summary, grid, data_sets, seed);

    std::vector<Value> tables{blocks::Heading{"The models"}};
    if (!grid.attacked()) tables.emplace_back(summary.table);
    for (std::size_t data = 0; data < data_sets.size(); ++data) {
        const std::string on = " on " + grid.data()[data];
        const std::string_view accuracy = (grid.attacked() ? measures::attacked : measures::accuracy).key;
        for (const auto& [title, key] : {std::pair{"Accuracy", accuracy},
                                         {"Type II errors", measures::missed.key},
                                         {"Type I errors", measures::alarmed.key},
                                         {"AUC", "auc"}}) {
            if (any_model_has(data_sets[data], key))
                summary.blocks.emplace_back(plot_of(grid, data_sets[data], title, on, key));
        }
        if (!grid.attacked()) continue;
        tables.emplace_back(table_of(grid, data_sets[data], "Accuracy" + on, measures::attacked, measures::verified));
        if (grid.knows_health())
            tables.emplace_back(
                table_of(grid, data_sets[data], "Missed disease" + on, measures::missed, measures::turned));
    }
    summary.blocks.insert(summary.blocks.end(), tables.begin(), tables.end());
    add_clinic_tables(summary);
}

} // namespace fovea::compare
