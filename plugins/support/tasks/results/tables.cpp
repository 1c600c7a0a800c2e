#include "tasks/results/tables.hpp"

#include "numerics/metrics/wording.hpp"

namespace fovea::results {
namespace {

using blocks::Table;

blocks::Column column_of(std::string_view key) {
    static const std::map<std::string_view, const char*> counts{
        {"images", "Images"},      {"patients.count", "Patients"}, {"folds", "Folds"},   {"rejected", "Rejected"},
        {"wrong", "Wrong"},        {"broken", "Broken"},           {"robust", "Robust"}, {"queries", "Queries"},
        {"undecided", "Undecided"}};
    if (counts.contains(key)) return {counts.at(key), "integer"};
    constexpr std::string_view by_patient = "patients.";
    if (!key.starts_with(by_patient)) return NamedFigure(key).column();
    blocks::Column column = column_of(key.substr(by_patient.size()));
    column.title += " by patient";
    return column;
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
        for (const std::string& key : gaps[column].keys()) {
            const Value& gap = gaps[column][key];
            table.rows.push_back({column, NamedFigure(key).words(), gap["stratum"], gap["value"], gap["others"],
                                  gap["p"], gap["p_holm"]});
        }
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

std::string in_words(const Value& figures, const std::string& key) {
    // A figure in the user's unit may be tiny.
    const bool tiny = std::abs(estimate_in(figures, key).value) < 0.1 && estimate_in(figures, key).value != 0;
    const auto text = [tiny, percent = column_of(key).format == "percent"](double value) {
        if (percent) return metrics::percent(value);
        return tiny ? fmt::format("{:.2g}", value) : fmt::format("{:.2f}", value);
    };
    const auto [value, low, high] = estimate_in(figures, key);
    return std::isnan(low) ? text(value)
                           : fmt::format("{} (95% interval: {} to {})", text(value), text(low), text(high));
}

Table FigureTable::of(const Keys& keys, const std::string& title, const std::string& caption) const {
    Table table{title, columns_, {}, caption};
    for (const auto& [cells, figures] : rows_) table.rows.push_back(cells);
    for (const std::string& key : keys) {
        if (std::ranges::all_of(rows_, [&](const auto& row) { return std::isnan(estimate_in(row.second, key).value); }))
            continue;
        table.columns.push_back(column_of(key));
        for (std::size_t i = 0; i < rows_.size(); ++i) {
            const blocks::Estimate estimate = estimate_in(rows_[i].second, key);
            table.rows[i].push_back(std::isnan(estimate.low) ? Value(estimate.value) : Value(estimate));
        }
    }
    return table;
}

FigureTable rows_named(const std::string& column, const Value& entries) {
    FigureTable table({{column}});
    for (std::size_t i = 0; i < entries.size(); ++i) table.add({entries.keys()[i]}, entries.at(i));
    return table;
}

FigureTable rows_of_strata(const Value& strata) {
    FigureTable table({{"Column"}, {"Stratum"}});
    for (const std::string& column : strata.keys())
        for (const std::string& value : strata[column].keys()) table.add({column, value}, strata[column][value]);
    return table;
}

FigureTable rows_of_searches(const Value& results) {
    const auto optimizer_of = [](const Value& result) { return result["optimizer"].value_or(""); };
    const bool several = optimizer_of(results.items().front()) != optimizer_of(results.items().back());
    FigureTable table({{"Perturbation"}});
    for (const Value& result : results.items())
        table.add({case_title(result) + (several ? ", " + optimizer_of(result) : "")}, result);
    return table;
}

Keys main_keys() {
    return {"images",
            "accuracy",
            "mcc",
            "auc",
            "sensitivity",
            "specificity",
            "dice",
            "above_min_dice",
            "mae",
            "bias",
            "lower_limit_of_agreement",
            "upper_limit_of_agreement"};
}

Keys quantity_keys() {
    return {"dice", "worst_dice", "worst_change", "largest_fall", "largest_rise"};
}

Keys further_keys() {
    Keys keys = usual_keys();
    std::erase_if(keys, [main = main_keys()](const std::string& key) { return std::ranges::count(main, key) > 0; });
    return keys;
}

std::string case_title(const Value& result) {
    const std::string name = result["perturbation"].value_or("as taken");
    return result.has("strength") ? fmt::format("{} {}", name, result["strength"].number()) : name;
}

Table referral_table(const Value& figures) {
    FigureTable table({{"Counting"}, {"Number", "integer"}});
    table.add({"photographs", figures["images"]}, figures);
    std::string caption;
    if (figures.has("patients")) {
        table.add({"patients", figures["patients"]["count"]}, figures["patients"]);
        caption = "A patient is diseased if any photograph is, and referred if any is. ";
    }
    if (figures.has("prevalence"))
        caption += fmt::format("Predictive values and referrals hold where {} are diseased. ",
                               metrics::percent(figures["prevalence"].number()));
    return table.of({"sensitivity", "specificity", "ppv", "npv", "referrals_per_1000"}, "Referrals",
                    caption + "Below each figure is its 95% interval.");
}

std::vector<Value> strata_tables(const Value& figures) {
    if (!figures.has("strata")) return {};
    const FigureTable strata = rows_of_strata(figures["strata"]);
    Keys main = main_keys();
    main.insert(main.end(), {"patients.count", "patients.sensitivity", "patients.specificity"});
    std::vector<Value> tables{strata.of(main, "Figures by stratum")};
    if (const Table further = strata.of(further_keys(), "Further figures by stratum"); further.columns.size() > 2)
        tables.emplace_back(further);
    if (figures.has("worst_strata"))
        tables.emplace_back(gaps_table("The worst of each column", figures["worst_strata"]));
    return tables;
}

Table attacked_patients_table(const Value& results) {
    Value patients = Value::list();
    for (const Value& result : results.items()) patients.push(Value(result).update(result["patients"]));
    Keys keys = staged({"sensitivity", "specificity"});
    keys.insert(keys.begin(), "patients.count");
    return rows_of_searches(patients).of(
        keys, "Patients under attack",
        "A patient is diseased if any photograph is, and referred if any is. So a diseased patient is missed only if "
        "every referred photograph can be turned, and a healthy one is referred if any can. Verified figures rest on "
        "an "
        "estimated bound.");
}

std::vector<Value> attacked_strata_tables(const Value& results) {
    Keys keys = staged({"accuracy", "sensitivity", "specificity"}, {Stage::clean, Stage::attacked});
    keys.insert(keys.begin(), "images");
    std::ranges::copy(quantity_keys(), std::back_inserter(keys));
    std::vector<Value> tables;
    for (const Value& result : results.items()) {
        if (!result.has("strata")) continue;
        const std::string where = fmt::format("{} ({})", case_title(result), result["optimizer"].text());
        tables.emplace_back(rows_of_strata(result["strata"]).of(keys, "By stratum, under " + where));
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
                 {"In doubt", "integer", "answers that are missing or undecided; each counts against the model"},
                 {"Baseline's", "percent"},
                 {"Model's", "percent"},
                 {"Difference", "percent"},
                 {"Verdict"},
                 {"Patients needed", "integer", "about how many would show it, if their figures were the same"}},
                {},
                fmt::format("A figure is no worse if the whole 95% interval of its difference lies above −{:g}%, and "
                            "worse if it lies below. Every row must be no worse. The intervals are Tango's, or for "
                            "Dice Student's, and count "
                            "a patient's photographs as one.",
                            100 * tolerance)};
    for (const Value& entry : entries.items())
        table.rows.push_back({entry["model"].text() + " against " + entry["baseline"].text(), case_title(entry),
                              entry["figure"].text() + (entry["by"] == "patient" ? " by patient" : ""),
                              entry["patients"], entry["in_doubt"], entry["baseline_value"], entry["value"],
                              estimate_in(entry, "difference"), entry["better"] == true ? "better" : entry["verdict"],
                              entry["verdict"] == "no worse" ? Value() : entry["patients_needed"]});
    return table;
}

} // namespace fovea::results
