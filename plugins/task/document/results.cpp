#include "sections.hpp"
#include "tasks/clinic/tables.hpp"

#include <fmt/ranges.h>

namespace fovea::document {
namespace {

using namespace blocks;

/// A row for each of the runs.
Table table_of(const std::string& title, const Runs& runs, const clinic::Columns& columns) {
    Table table{title, {{"Run"}}};
    std::vector<Value> figures;
    for (const DocumentedRun& run : runs) {
        table.rows.push_back({run.name()});
        figures.push_back(run.summary);
    }
    clinic::add_figures(table, figures, columns);
    return table;
}

void add_evaluation(Summary& summary, const DocumentedRun& run) {
    const Value& figures = run.summary;
    add(summary, {Heading{run.name(), 2}});
    if (figures.has("sensitivity") || figures.has("specificity")) add(summary, {clinic::referral_table(figures)});
    summary.blocks.insert(summary.blocks.end(), run.blocks.begin(), run.blocks.end());
    Value strata = figures["strata"];
    if (figures["sources"].size() > 1 && !strata.has("source")) strata.set("source", figures["sources"]);
    if (!strata.is_null()) add(summary, {clinic::evaluated_strata_table(strata)});
    if (figures.has("worst_strata"))
        add(summary, {clinic::gaps_table("The worst of each column", figures["worst_strata"])});
}

void add_accuracy(Summary& summary, const Runs& evaluations) {
    if (evaluations.empty()) return;
    add(summary, {Heading{"Accuracy"}, table_of("By photograph", evaluations,
                                                {{"images", {"Images", "integer"}},
                                                 {"accuracy", {"Accuracy", "percent"}},
                                                 {"auc", {"AUC", "number"}},
                                                 {"disease_auc", {"AUC of any disease", "number"}},
                                                 {"mcc", {"MCC", "number"}}})});
    for (const DocumentedRun& run : evaluations) add_evaluation(summary, run);
}

void add_calibration(Summary& summary, Runs runs) {
    std::erase_if(runs, [](const DocumentedRun& run) { return !run.summary.has("ece"); });
    if (runs.empty()) return;
    Table table =
        table_of("", runs,
                 {{"ece", {"ECE", "number", "the mean gap between a probability and how often it comes true"}},
                  {"brier", {"Brier score", "number", "the probabilities' mean squared error"}}});
    table.columns.push_back({"Probabilities"});
    for (std::size_t i = 0; i < runs.size(); ++i) {
        const Value& calibrator = runs[i].summary["calibrator"];
        table.rows[i].emplace_back(calibrator.is_null() ? "the model's own"
                                                        : "calibrated by " + calibrator["type"].text());
    }
    add(summary, {Heading{"Calibration"}, table});
}

void add_searches(Summary& summary, const DocumentedRun& run) {
    const std::vector<Value>& results = run.summary["results"].items();
    Table table{
        "Photographs under attack",
        {{"Perturbation"}, {"Optimizer"}},
        {},
        "Attacked figures are at the worst case found within each range. Verified ones rest on an estimated bound."};
    for (const Value& result : results) table.rows.push_back({clinic::case_title(result), result["optimizer"]});
    clinic::add_figures(table, results,
                        {{"images", {"Images", "integer"}},
                         {"clean_accuracy", {"Clean accuracy", "percent"}},
                         {"attacked_accuracy", {"Attacked accuracy", "percent"}},
                         {"verified_accuracy", {"Verified accuracy", "percent"}},
                         {"attacked_sensitivity", {"Attacked sensitivity", "percent"}},
                         {"attacked_specificity", {"Attacked specificity", "percent"}}});
    add(summary, {Heading{run.name(), 2}, table});
    if (results.front().has("patients")) add(summary, {clinic::attacked_patients_table(run.summary["results"])});
    for (const Value& block : clinic::attacked_strata_tables(run.summary["results"])) summary.blocks.push_back(block);
}

void add_robustness(Summary& summary, const Runs& runs) {
    const Runs searches = of_task(runs, "robustness");
    if (searches.empty()) return;
    add(summary, {Heading{"Robustness"}});
    for (const DocumentedRun& run : searches) add_searches(summary, run);
    Runs reviews = of_task(runs, "review");
    std::erase_if(reviews, [](const DocumentedRun& run) { return !run.summary.has("gradable"); });
    if (reviews.empty()) return;
    add(summary, {table_of("The worst cases, as reviewers graded them", reviews,
                           {{"images", {"Pictures", "integer"}},
                            {"gradable", {"Gradable", "percent"}},
                            {"gradable_attack_success_rate", {"Of those, change the answer", "percent"}}})});
}

void add_comparisons(Summary& summary, const Runs& comparisons) {
    if (comparisons.empty()) return;
    add(summary, {Heading{"Comparison"}});
    for (const DocumentedRun& run : comparisons) {
        const Value& figures = run.summary;
        add(summary, {Heading{run.name(), 2}});
        if (!figures.has("no_worse")) {
            add(summary,
                {Text{"It sets no tolerance, so it does not say whether a model is no worse than another.", "note"}});
            continue;
        }
        add(summary, {Text{fmt::format("{} Regressions: {}. Fixes: {}.", figures["release"].text(),
                                       figures["regressions"].number(), figures["fixes"].number())},
                      clinic::non_inferiority_table(figures["non_inferiority"], figures["tolerance"].number())});
    }
}

void add_gates(Summary& summary, const Runs& runs) {
    Table table{.columns = {{"Run"}, {"Requirement"}, {"Found"}, {"Outcome"}}};
    for (const DocumentedRun& run : runs) {
        for (const Value& gate : run.summary["gates"].items())
            table.rows.push_back({run.name(), gate["requirement"],
                                  fmt::format("{:.4g}", fmt::join(gate["values"].as<std::vector<double>>(), ", ")),
                                  gate["passed"].as<bool>() ? "met" : "missed"});
        if (run.summary.has("gates")) continue;
        for (const Value& gate : run.config["require"].items())
            table.rows.push_back({run.name(), gate["figure"], "", "not judged"});
    }
    add(summary, {Heading{"Gates"}, table.rows.empty() ? Value(Text{"No run has a gate.", "note"}) : Value(table)});
}

} // namespace

void add_results(Summary& summary, const Runs& runs) {
    add_accuracy(summary, of_task(runs, "evaluate"));
    add_calibration(summary, runs);
    add_robustness(summary, runs);
    add_comparisons(summary, of_task(runs, "compare"));
    add_gates(summary, runs);
}

} // namespace fovea::document
