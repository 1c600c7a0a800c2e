#include "summary/figures.hpp"

#include "numerics/metrics/intervals.hpp"
#include "tasks/results/measure.hpp"
#include "tasks/results/plots.hpp"
#include "tasks/results/strata.hpp"
#include "tasks/results/tables.hpp"

namespace fovea::robustness {
namespace {

using results::Row;
using results::Rows;
using results::Stage;

std::int64_t total(const Rows& rows, const std::function<std::int64_t(const Finding&)>& value) {
    std::int64_t sum = 0;
    for (const Row& row : rows) sum += value(*row.finding);
    return sum;
}

/// Of more than two answers, a search ends at any that is wrong, and so measures neither of these by photograph.
results::Keys exact_keys(results::Keys keys, const Rows& rows) {
    if (rows.question.of_disease()) return keys;
    std::erase_if(keys,
                  [](const std::string& key) { return key.ends_with("sensitivity") || key.ends_with("specificity"); });
    return keys;
}

Value figures_of(const Rows& rows, bool labelled, std::uint64_t seed) {
    Value figures = measure(rows, exact_keys(figure_keys(), rows), seed);
    if (rows.question.knows_health())
        figures.set("diseased_turned_healthy_is_lower_limit", !rows.question.of_disease());
    for (const std::string_view verdict : verdict_names)
        figures.set(verdict, total(rows, [&](const Finding& each) { return name_of(each.verdict) == verdict; }));
    const std::int64_t queries = total(rows, &Finding::queries);
    figures.set("flat", total(rows, &Finding::flat))
        .set("queries", queries)
        .set("mean_queries", static_cast<double>(queries) / static_cast<double>(rows.count(&Row::searched)));
    results::Keys by_patient = results::staged({"sensitivity", "specificity"});
    by_patient.insert(by_patient.begin(), {"sensitivity", "specificity"});
    return labelled ? figures.update(measure_patients(rows, by_patient, seed)) : figures;
}

Value audit_figures(const Rows& rows, int samples) {
    const Rows audited = rows.where([](const Row& row) { return row.finding->audit.has_value(); });
    return Value::table(
        {{"audited", audited.size()},
         {"overturned", total(audited, [](const Finding& each) { return each.audit->overturned; })},
         {"bound_too_high", total(audited, [](const Finding& each) { return each.audit->below_bound > 0; })},
         {"samples", total(audited, [](const Finding& each) { return each.audit->samples; })},
         {"samples_below_bound", total(audited, [](const Finding& each) { return each.audit->below_bound; })},
         {"breaking_share_below", metrics::clopper_pearson_upper(0, samples, 0.05)},
         {"confidence", 0.95}});
}

Value recheck_figures(const Rows& rows, std::uint64_t seed) {
    const Rows again = rows.where([](const Row& row) { return row.finding->recheck.has_value(); });
    const blocks::Estimate overturned =
        share(again, [](const Row& row) { return row.finding->recheck->overturned; }, seed);
    return Value::table({{"searched", again.size()},
                         {"overturned", total(again, [](const Finding& each) { return each.recheck->overturned; })},
                         {"overturned_share", overturned.value},
                         {"interval", Range{overturned.low, overturned.high}},
                         {"queries", total(again, [](const Finding& each) { return each.recheck->queries; })}});
}

Value transition_figures(const blocks::Matrix& matrix) {
    std::vector<std::vector<std::int64_t>> counts;
    counts.reserve(matrix.counts.size());
    for (const std::vector<double>& row : matrix.counts) counts.emplace_back(row.begin(), row.end());
    return Value::table({{"answers", matrix.rows}, {"counts", counts}, {"shares", results::shares_of(matrix)}});
}

} // namespace

results::Keys figure_keys() {
    results::Keys keys = results::staged({"accuracy", "sensitivity", "specificity"});
    keys.insert(keys.end(), {"attack_success_rate", "chance_accuracy", "diseased_turned_healthy"});
    std::ranges::copy(results::quantity_keys(), std::back_inserter(keys));
    return keys;
}

Figures::Figures(const Findings& findings, std::size_t case_index, const Options& options)
    : rows(findings.rows().under(case_index)) {
    const Rows detected = rows.at(Stage::attacked).where([](const Row& row) { return row.diseased && row.searched(); });
    diseased = detected.size();
    turned_healthy = diseased - detected.count(&Row::referred);

    const SearchCase& where = findings.cases()[case_index];
    const bool labelled = findings.answers().has_truth();
    const results::Keys shares =
        results::staged({"accuracy", "sensitivity", "specificity"}, {Stage::clean, Stage::attacked});
    entry.set("perturbation", where.perturbation)
        .set("strength", where.strength)
        .set("optimizer", where.optimizer)
        .update(with_subgroups(rows, [&](const Rows& own) { return figures_of(own, labelled, options.seed); }))
        .update(Value::table({{"transitions", transition_figures(transitions(findings, case_index))},
                              {"box", where.box},
                              {"audit", options.audit > 0 ? audit_figures(rows, options.audit) : Value()},
                              {"recheck", options.recheck > 0 ? recheck_figures(rows, options.seed) : Value()},
                              {"worst_strata", worst_strata(rows, exact_keys(shares, rows))}}));
}

blocks::Estimate Figures::estimate(const char* key) const {
    return results::estimate_in(entry, key);
}

blocks::Matrix transitions(const Findings& findings, std::size_t case_index) {
    blocks::Matrix matrix =
        confusion_matrix(findings.rows().under(case_index).at(Stage::attacked), findings.title(case_index));
    if (!findings.answers().has_truth()) matrix.row_label = "Answer as taken";
    matrix.column_label = "Answer at the worst case";
    return matrix;
}

} // namespace fovea::robustness
