#include "tasks/clinic/tables.hpp"

#include "numerics/metrics/wording.hpp"

#include <algorithm>
#include <cmath>

namespace fovea::clinic {
namespace {

using blocks::Table;

Table strata_table(const std::string& title, const Value& strata, const Columns& columns) {
    Table table{title, {{"Column"}, {"Stratum"}, {"Images", "integer"}}};
    std::vector<Value> figures;
    for (const std::string& column : strata.keys())
        for (const std::string& value : strata[column].keys())
            table.rows.push_back({column, value, figures.emplace_back(strata[column][value])["images"]});
    add_figures(table, figures, columns);
    return table;
}

} // namespace

blocks::Estimate estimate_in(const Value& figures, std::string_view key) {
    if (const std::size_t dot = key.find('.'); dot != std::string_view::npos)
        return estimate_in(figures[key.substr(0, dot)], key.substr(dot + 1));
    const Value& interval = figures["intervals"][key];
    if (interval.size() != 2) return {figures[key].number()};
    return {figures[key].number(), interval.at(0).number(), interval.at(1).number()};
}

void add_figures(Table& table, const std::vector<Value>& figures, const Columns& columns) {
    for (const auto& column : columns) {
        const auto lacks = [&](const Value& row) { return std::isnan(estimate_in(row, column.first).value); };
        if (std::ranges::all_of(figures, lacks)) continue;
        table.columns.push_back(column.second);
        for (std::size_t i = 0; i < figures.size(); ++i)
            table.rows[i].emplace_back(estimate_in(figures[i], column.first));
    }
}

Table referral_table(const Value& figures) {
    Table table{"Referrals", {{"Counting"}, {"Number", "integer"}}, {{"photographs", figures["images"]}}};
    std::vector rows{figures};
    if (figures.has("patients")) {
        table.rows.push_back({"patients", rows.emplace_back(figures["patients"])["count"]});
        table.caption = "A patient is diseased if any photograph is, and referred if any is. ";
    }
    add_figures(table, rows,
                {{"sensitivity", {"Sensitivity", "percent"}},
                 {"specificity", {"Specificity", "percent"}},
                 {"ppv", {"PPV", "percent", "positive predictive value, the share of the referred who are diseased"}},
                 {"npv", {"NPV", "percent", "negative predictive value, the share of the cleared who are healthy"}},
                 {"referrals_per_1000", {"Referrals per 1000", "integer"}}});
    if (figures.has("prevalence"))
        table.caption += fmt::format("Predictive values and referrals hold where {} are diseased. ",
                                     metrics::percent(figures["prevalence"].number()));
    table.caption += "Below each figure is its 95% interval.";
    return table;
}

Table evaluated_strata_table(const Value& strata) {
    return strata_table("Figures by stratum", strata,
                        {{"accuracy", {"Accuracy", "percent"}},
                         {"sensitivity", {"Sensitivity", "percent"}},
                         {"specificity", {"Specificity", "percent"}},
                         {"auc", {"AUC", "number"}},
                         {"patients.count", {"Patients", "integer"}},
                         {"patients.sensitivity", {"Sensitivity by patient", "percent"}},
                         {"patients.specificity", {"Specificity by patient", "percent"}}});
}

Table gaps_table(const std::string& title, const Value& gaps) {
    Table table{title,
                {{"Column"},
                 {"Figure"},
                 {"Worst stratum"},
                 {"There", "percent"},
                 {"In the others", "percent"},
                 {"p", "number"},
                 {"Corrected", "number"}},
                {},
                "p counts a patient's photographs together, and allows for having picked the worst. The corrected p "
                "also allows for the number of rows (Holm). A gap that may be chance is no proof of equality. "
                "Accuracy also differs where only the share of disease does."};
    for (const std::string& column : gaps.keys())
        for (const std::string& figure : gaps[column].keys()) {
            const Value& gap = gaps[column][figure];
            table.rows.push_back({column, metrics::key_in_words(figure), gap["stratum"], gap["value"], gap["others"],
                                  gap["p"], gap["p_holm"]});
        }
    return table;
}

std::string case_title(const Value& result) {
    const std::string name = result["perturbation"].value_or("as taken");
    return result.has("strength") ? fmt::format("{} {}", name, result["strength"].number()) : name;
}

Table attacked_patients_table(const Value& results) {
    Table table{"Patients under attack",
                {{"Perturbation"}, {"Optimizer"}, {"Patients", "integer"}},
                {},
                "A patient is diseased if any photograph is, and referred if any is. So a diseased patient is missed "
                "only if every referred photograph can be turned, and a healthy one is referred if any can. Verified "
                "figures rest on an estimated bound."};
    std::vector<Value> patients;
    for (const Value& result : results.items())
        table.rows.push_back(
            {case_title(result), result["optimizer"], patients.emplace_back(result["patients"])["count"]});
    add_figures(table, patients,
                {{"clean_sensitivity", {"Clean sensitivity", "percent"}},
                 {"attacked_sensitivity", {"Attacked sensitivity", "percent"}},
                 {"verified_sensitivity", {"Verified sensitivity", "percent"}},
                 {"clean_specificity", {"Clean specificity", "percent"}},
                 {"attacked_specificity", {"Attacked specificity", "percent"}},
                 {"verified_specificity", {"Verified specificity", "percent"}}});
    return table;
}

std::vector<Value> attacked_strata_tables(const Value& results) {
    std::vector<Value> tables;
    for (const Value& result : results.items()) {
        if (!result.has("strata")) continue;
        const std::string where = fmt::format("{} ({})", case_title(result), result["optimizer"].text());
        tables.emplace_back(strata_table("By stratum, under " + where, result["strata"],
                                         {{"clean_accuracy", {"Clean accuracy", "percent"}},
                                          {"attacked_accuracy", {"Attacked accuracy", "percent"}},
                                          {"clean_sensitivity", {"Clean sensitivity", "percent"}},
                                          {"attacked_sensitivity", {"Attacked sensitivity", "percent"}},
                                          {"clean_specificity", {"Clean specificity", "percent"}},
                                          {"attacked_specificity", {"Attacked specificity", "percent"}}}));
        if (result.has("worst_strata"))
            tables.emplace_back(gaps_table("The worst of each column, under " + where, result["worst_strata"]));
    }
    return tables;
}

Table non_inferiority_table(const Value& entries, double tolerance) {
    Table table{"Against the baseline",
                {{"Model"},
                 {"Perturbation"},
                 {"Figure"},
                 {"Patients", "integer"},
                 {"Baseline's", "percent"},
                 {"Model's", "percent"},
                 {"Difference", "percent"},
                 {"Verdict"},
                 {"Patients needed", "integer", "about how many would show it, if their figures were the same"}},
                {},
                fmt::format("A figure is no worse if the whole 95% interval of its difference lies above −{:g}%, and "
                            "worse if it lies below. Every row must be no worse. The intervals are Tango's, and count "
                            "a patient's photographs as one.",
                            100 * tolerance)};
    for (const Value& entry : entries.items())
        table.rows.push_back({entry["model"].text() + " against " + entry["baseline"].text(), case_title(entry),
                              entry["figure"].text() + (entry["by"] == "patient" ? " by patient" : ""),
                              entry["patients"], entry["baseline_value"], entry["value"],
                              estimate_in(entry, "difference"), entry["verdict"],
                              entry["verdict"] == "no worse" ? Value() : entry["patients_needed"]});
    return table;
}

} // namespace fovea::clinic
