#include "runs/changes.hpp"
#include "runs/gathering.hpp"
#include "runs/release.hpp"
#include "runs/sections.hpp"

#include <algorithm>

namespace fovea::compare {
namespace {

Value test_figures(const Comparison& comparison, const PairTest& test) {
    const auto& [baseline, model] = comparison.pairs()[test.pair];
    const metrics::PairedShares& shares = test.shares;
    Value entry = Value::table({{"figure", test.key},
                                {"baseline", baseline.name},
                                {"model", model.name},
                                {"data", comparison.data()[test.data]}});
    entry.update(test.where(comparison).keys())
        .update(Value::table({{"images", test.images},
                              {"baseline_value", shares.first},
                              {"value", shares.second},
                              {"difference", shares.difference.value}}));
    Value intervals = Value::table({{"difference", Range{shares.difference.low, shares.difference.high}}});
    if (test.of_errors()) {
        entry.set("reduction", shares.reduction.value);
        intervals.set("reduction", Range{shares.reduction.low, shares.reduction.high});
    }
    return entry.update(Value::table({{"only_baseline", shares.first_higher},
                                      {"only_model", shares.second_higher},
                                      {"patients_only_baseline", shares.groups_first_higher},
                                      {"patients_only_model", shares.groups_second_higher},
                                      {"p", shares.p},
                                      {"p_holm", test.p_holm},
                                      {"intervals", intervals}}));
}

/// Of the tests of one pair on one figure. The tests of clean accuracy go with those of attacked accuracy.
blocks::Table table_of_tests(const Comparison& comparison, const std::vector<PairTest>& tests, std::size_t pair,
                             const results::Figure& figure) {
    const auto& [baseline, model] = comparison.pairs()[pair];
    const bool errors = figure.better == results::Better::lower;
    blocks::Table table{figure.column.title,
                        {{"Data"},
                         {"Perturbation"},
                         {errors ? "Diseased eyes" : "Images", "integer"},
                         {baseline.name, "percent"},
                         {model.name, "percent"},
                         {errors ? "Reduction" : "Difference", "percent"},
                         {"p", "number"},
                         {"Corrected", "number"}}};
    if (figure.key == "diseased_turned_healthy")
        table.caption = "Among the diseased eyes that both get right as taken.";
    for (const PairTest& test : tests) {
        if (test.pair != pair || &test.figure() != &figure) continue;
        table.rows.push_back({comparison.data()[test.data], test.where(comparison).title(), test.images,
                              test.shares.first, test.shares.second,
                              errors ? test.shares.reduction : test.shares.difference, test.shares.p, test.p_holm});
        if (!comparison.attacked()) table.rows.back().erase(table.rows.back().begin() + 1);
    }
    if (!comparison.attacked()) table.columns.erase(table.columns.begin() + 1);
    return table;
}

void add_tests(Summary& summary, const Comparison& comparison, const std::vector<PairTest>& tests) {
    Value entries = Value::list();
    for (const PairTest& test : tests) entries.push(test_figures(comparison, test));
    summary.figures.set("tests", entries);
    if (tests.empty()) return;

    std::string method = "Each test uses the photographs that both sides met. p is McNemar's exact test, or for a mean "
                         "over models or perturbations the sign test. Go by the corrected p, which allows for the "
                         "number of tests (Holm). The 95% intervals are not corrected.";
    if (std::ranges::any_of(tests, &PairTest::clustered))
        method += " Both count patients: p is the sign test of those who do better against those who do worse.";
    summary.blocks.insert(summary.blocks.end(), {blocks::Heading{"Paired tests"}, blocks::Text{method, "note"}});
    for (std::size_t pair = 0; pair < comparison.pairs().size(); ++pair) {
        if (std::ranges::find(tests, pair, &PairTest::pair) == tests.end()) continue;
        const auto& [baseline, model] = comparison.pairs()[pair];
        summary.blocks.emplace_back(blocks::Heading{model.name + " against " + baseline.name, 2});
        for (const char* key : {"accuracy", "type_ii_error", "diseased_turned_healthy"})
            if (const blocks::Table table = table_of_tests(comparison, tests, pair, *results::NamedFigure(key).figure);
                !table.rows.empty())
                summary.blocks.emplace_back(table);
    }
}

/// What qualifies a run's figures qualifies the comparison too.
void add_own_warnings(Summary& summary, const std::vector<ComparedRun>& entries) {
    for (const ComparedRun& entry : entries) {
        for (const std::string& warning : entry.warnings)
            summary.blocks.emplace_back(blocks::Text{
                "in " + std::filesystem::path(entry.folder).filename().string() + ": " + warning, "warning"});
        if (entry.trained_on)
            summary.figures.set("trained_on",
                                std::max(*entry.trained_on, summary.figures["trained_on"].value_or(std::size_t{0})));
    }
}

void list_runs(Summary& summary, const std::vector<ComparedRun>& entries) {
    blocks::Table table{.columns = {{"Model"}, {"Group"}, {"Images", "integer"}, {"Folder"}}};
    Value runs = Value::list();
    for (const ComparedRun& entry : entries) {
        table.rows.push_back({entry.model, entry.group, entry.rows().size(), entry.folder});
        runs.push(Value::table({{"path", entry.folder},
                                {"task", entry.task},
                                {"system", entry.system ? Value(entry.system->hash()) : Value()},
                                {"model", entry.model},
                                {"group", entry.group.empty() ? entry.model : entry.group},
                                {"images", entry.rows().size()}}));
    }
    summary.figures.set("runs", runs);
    summary.blocks.insert(summary.blocks.end(), {blocks::Heading{"The runs"}, table});
}

} // namespace

Summary report_runs(Run run, const Options& options) {
    auto [entries, notes] = Gathered::recorded(run);
    const Comparison comparison(entries, options.baseline);
    const std::vector<PairTest> tests = test_pairs(comparison, options.seed);
    std::string finding = difference_in_words(comparison, options.seed);
    if (finding.empty()) finding = finding_of(comparison, tests);
    notes.insert(notes.end(), comparison.notes().begin(), comparison.notes().end());

    Summary summary{"Comparison of runs",
                    Value::table({{"compared", "runs"}, {"notes", notes}}),
                    {blocks::Text{finding, "finding"}}};
    for (const std::string& note : notes) summary.blocks.emplace_back(blocks::Text{note, "warning"});
    add_own_warnings(summary, entries);
    std::string caption = finding;
    if (options.tolerance) {
        const std::string verdict = add_release_gate(summary, comparison, *options.tolerance);
        summary.blocks.insert(summary.blocks.begin(), blocks::Text{verdict, "finding"});
        caption += '\n' + verdict;
    }
    if (options.has_baselines()) add_changes(summary, comparison, run);
    add_results(summary, comparison, options.seed);
    add_tests(summary, comparison, tests);
    add_differences(summary, comparison, options.seed);
    add_transitions(summary, comparison);
    add_each_image(summary, comparison, run);
    list_runs(summary, entries);
    summary.table.caption = caption;
    return summary;
}

} // namespace fovea::compare
