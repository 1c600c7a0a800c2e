#include "sections.hpp"

#include <fmt/format.h>

#include <algorithm>

namespace fovea::document {
namespace {

using namespace blocks;

bool any_has(const Runs& runs, const char* figure) {
    return std::ranges::any_of(runs, [&](const DocumentedRun& run) { return run.summary.has(figure); });
}

std::vector<std::string> limits_of(const Runs& runs) {
    const Runs evaluations = of_task(runs, "evaluate");
    std::vector<std::string> limits{"The figures hold for patients and cameras like those of the data. The intervals "
                                    "allow for chance in the choice "
                                    "of patients, and not for wrong labels or another population."};
    const auto unless = [&](bool holds, const char* limit) {
        if (!holds) limits.emplace_back(limit);
    };
    unless(any_has(evaluations, "patients"),
           "There are no figures by patient. Where patients are not named, each photograph counts as independent.");
    unless(any_has(evaluations, "strata"), "There are no figures by sex, age or any other stratum.");
    unless(any_has(evaluations, "ppv"), "No prevalence was given, so the evaluations have no predictive values.");
    unless(any_has(evaluations, "trained_on"),
           "The model's training images are not known, so the test may include some.");
    unless(!any_has(evaluations, "trained_on"),
           "A training image is recognised as the very same file or by its patient, and not as an edited copy.");
    for (const DocumentedRun& run : runs)
        if (const Value& quality = run.summary["quality"]; !quality.is_null())
            limits.push_back(
                fmt::format("In “{}” a quality check ({}) rejected {} of {} photographs. Its figures are for "
                            "the rest, and a fault that the check rejects counts as no failure.",
                            run.name(), run.config["quality"]["type"].text(), quality["rejected"].number(),
                            quality["images"].number()));
    unless(any_has(of_task(runs, "calibrate"), "threshold"), "No run shows how the threshold was chosen.");
    unless(!of_task(runs, "robustness").empty(), "Robustness was not tested.");
    unless(
        of_task(runs, "robustness").empty(),
        "Robustness covers only the perturbations and ranges listed. A search may miss a worse case, and its bound is "
        "estimated.");
    return limits;
}

/// A threshold looks better on the photographs that chose it. Only a run that knows its system says so itself.
void warn_of_reused_data(Summary& summary, const Runs& runs) {
    for (const DocumentedRun& calibration : of_task(runs, "calibrate"))
        for (const DocumentedRun& evaluation : of_task(runs, "evaluate"))
            if (!calibration.config["calibrator"].has("fitted") && !evaluation.summary["hashes"].has("system") &&
                calibration.summary["hashes"]["data"] == evaluation.summary["hashes"]["data"])
                add(summary,
                    {Text{fmt::format("in {}: these are the photographs on which {} chose the threshold, so the "
                                      "results flatter it\nevaluate on other patients",
                                      evaluation.name(), calibration.name()),
                          "warning"}});
}

Table topics_of(const Runs& runs, const Statements& statements) {
    const Runs evaluations = of_task(runs, "evaluate");
    Table table{.columns = {{"Topic"}, {"Where"}}};
    const auto topic = [&](const char* name, bool answered, const char* section) {
        table.rows.push_back({name, answered ? section : "left to the authors"});
    };
    topic("Intended use and users", !statements.intended_use.empty(), "Purpose");
    topic("Setting, dates and eligibility", !statements.population.empty(), "Purpose");
    topic("Reference standard", !statements.reference_standard.empty(), "Purpose");
    topic("The model, its version and its preprocessing", true, "The model");
    topic("How it was trained", !of_task(runs, "train").empty(), "The model");
    topic("Sources of data, numbers assessed and left out", true, "The data");
    topic("Separation of training and test data", any_has(evaluations, "trained_on"), "The data");
    topic("The threshold and how it was chosen", any_has(of_task(runs, "calibrate"), "threshold"),
          "The operating point");
    topic("Answers against the reference standard; accuracy with intervals", !evaluations.empty(), "Accuracy");
    topic("Analysis of errors", !evaluations.empty(), "Accuracy");
    topic("Indeterminate results", any_has(runs, "quality"), "Rejections");
    topic("Statistical methods", true, "How the intervals were made");
    topic("Subgroups and fairness", any_has(evaluations, "strata"), "Accuracy");
    topic("Calibration", any_has(runs, "ece"), "Calibration");
    topic("Behaviour on poor photographs", !of_task(runs, "robustness").empty(), "Robustness");
    topic("Comparison with another model", any_has(runs, "no_worse"), "Comparison");
    topic("Planned sample size, blinding and adverse events", false, "");
    topic("Ethics, registration, funding, conflicts of interest and patients' involvement", false, "");
    topic("Availability of data and code", false, "");
    return table;
}

} // namespace

void add_limits(Summary& summary, const Runs& runs, const Statements& statements) {
    warn_of_reused_data(summary, runs);
    add(summary, {Heading{"Limits"}});
    for (const std::string& limit : limits_of(runs)) add(summary, {Text{limit}});
    add(summary, {Heading{"Reporting guidelines"},
                  Text{"These are topics that STARD-AI and TRIPOD+AI ask about. The document answers those that a tool "
                       "can know, and claims no compliance with either.",
                       "note"},
                  topics_of(runs, statements)});
}

} // namespace fovea::document
