#include "sections.hpp"
#include "tasks/results/quality_report.hpp"

#include <fmt/ranges.h>

namespace fovea::document {
namespace {

using namespace blocks;

/// A row for each of the runs.
results::FigureTable rows_of(const Runs& runs) {
    results::FigureTable table({{"Run"}});
    for (const DocumentedRun& run : runs) table.add({run.name()}, run.summary);
    return table;
}

void add_evaluation(Summary& summary, const DocumentedRun& run) {
    const Value& figures = run.summary;
    add(summary, {Heading{run.name(), 2}});
    if (figures.has("sensitivity") || figures.has("specificity")) add(summary, {results::referral_table(figures)});
    add(summary, run.blocks);
    Value strata = figures["strata"];
    if (figures["sources"].size() > 1 && !strata.has("source")) strata.set("source", figures["sources"]);
    add(summary, results::strata_tables(Value::table({{"strata", strata}, {"worst_strata", figures["worst_strata"]}})));
}

void add_accuracy(Summary& summary, const Runs& evaluations) {
    if (evaluations.empty()) return;
    add(summary, {Heading{"Accuracy"}, rows_of(evaluations).of(results::main_keys(), "By photograph")});
    if (const Table further = rows_of(evaluations).of(results::further_keys(), "Further figures");
        further.columns.size() > 1)
        add(summary, {further});
    for (const DocumentedRun& run : evaluations) add_evaluation(summary, run);
}

void add_rejections(Summary& summary, Runs runs) {
    std::erase_if(runs, [](const DocumentedRun& run) { return run.rejections.is_null(); });
    if (!runs.empty()) add(summary, {Heading{"Rejections"}});
    for (const DocumentedRun& run : runs) {
        add(summary, {Heading{run.name(), 2}});
        if (const Value& diseased = run.rejections["health"]["diseased"]; !diseased.is_null())
            add(summary, {Text{fmt::format("Of the diseased eyes, the quality check rejects {}.",
                                           results::in_words(diseased, "rejected_share"))}});
        add(summary, {results::rejections_table(run.rejections)});
        if (!run.summary["quality"].has("referred")) continue;
        Table referred = results::referral_table(run.summary["quality"]["referred"]);
        referred.title = "With the rejected photographs referred";
        add(summary, {referred});
    }
}

void add_calibration(Summary& summary, Runs runs) {
    std::erase_if(runs, [](const DocumentedRun& run) { return !run.summary.has("ece"); });
    if (runs.empty()) return;
    Table table = rows_of(runs).of({"ece", "brier"});
    table.columns.push_back({"Probabilities"});
    for (std::size_t i = 0; i < runs.size(); ++i) {
        const Value& calibrator = runs[i].summary["calibrator"];
        table.rows[i].emplace_back(calibrator.is_null() ? "the model's own"
                                                        : "calibrated by " + calibrator["type"].text());
    }
    add(summary, {Heading{"Calibration"}, table});
}

void add_searches(Summary& summary, const DocumentedRun& run) {
    const Value& cases = run.summary["results"];
    add(summary, {Heading{run.name(), 2},
                  results::rows_of_searches(cases).of(
                      {"images", "clean_accuracy", "attacked_accuracy", "verified_accuracy", "undecided",
                       "attacked_sensitivity", "attacked_specificity", "worst_dice", "largest_fall", "largest_rise"},
                      "Photographs under attack",
                      "Attacked figures are at the worst case found within each range. "
                      "Verified ones rest on an estimated bound.")});
    if (cases.at(0).has("patients")) add(summary, {results::attacked_patients_table(cases)});
    add(summary, results::attacked_strata_tables(cases));
}

void add_robustness(Summary& summary, const Runs& runs) {
    const Runs searches = of_task(runs, "robustness");
    if (searches.empty()) return;
    add(summary, {Heading{"Robustness"}});
    for (const DocumentedRun& run : searches) add_searches(summary, run);
    Runs reviews = of_task(runs, "review");
    std::erase_if(reviews, [](const DocumentedRun& run) { return !run.summary.has("gradable"); });
    if (reviews.empty()) return;
    Table table{
        "The worst cases, as reviewers graded them",
        {{"Run"}, {"Pictures", "integer"}, {"Gradable", "percent"}, {"Of those, change the answer", "percent"}}};
    for (const DocumentedRun& run : reviews)
        table.rows.push_back({run.name(), run.summary["images"], results::estimate_in(run.summary, "gradable"),
                              results::estimate_in(run.summary, "gradable_attack_success_rate")});
    add(summary, {table});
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
                      results::non_inferiority_table(figures["non_inferiority"], figures["tolerance"].number())});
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

void add_interval_methods(Summary& summary, const Runs& runs) {
    std::map<std::string, std::set<std::string>> figures_by_method;
    for (const DocumentedRun& run : runs)
        for (const Value& figures :
             run.task() == "robustness" ? run.summary["results"].items() : std::vector{run.summary})
            for (const std::string& key : figures["intervals"].keys())
                if (const results::Figure* figure = results::NamedFigure(key).figure) {
                    // Before version 0.2, only a share had another interval than this.
                    const bool earlier =
                        run.summary["versions"]["fovea"].text().starts_with("0.1.") && figure->hit == nullptr;
                    figures_by_method[earlier ? "In runs of Fovea 0.1: percentiles of 1000 resamples of the patients."
                                              : figure->interval_method()]
                        .insert(figure->column.title);
                }
    Table table{.columns = {{"Figures"}, {"Method"}},
                .caption = "Every interval is two-sided, at 95%, and is not adjusted for the number of figures."};
    for (const auto& [method, titles] : figures_by_method)
        table.rows.push_back({fmt::to_string(fmt::join(titles, ", ")), method});
    if (std::ranges::any_of(runs, [](const DocumentedRun& run) { return run.summary.has("no_worse"); }))
        table.rows.push_back(
            {"Difference from the baseline",
             "Tango's score interval for paired shares, with a patient's photographs counted as one."});
    add(summary, {Heading{"How the intervals were made"}, table});
}

} // namespace

void add_results(Summary& summary, const Runs& runs) {
    add_accuracy(summary, of_task(runs, "evaluate"));
    add_rejections(summary, runs);
    add_calibration(summary, runs);
    add_robustness(summary, runs);
    add_comparisons(summary, of_task(runs, "compare"));
    add_gates(summary, runs);
    add_interval_methods(summary, runs);
}

} // namespace fovea::document
