// How far the verdicts can be trusted: what they cost, how close the open ones came, and what their checks found.
#include "summary/sections.hpp"

#include "numerics/metrics/bootstrap.hpp"

namespace fovea::robustness {
namespace {

/// `measure` of each finding of a case that has this verdict.
template <class Measure>
std::vector<double> of_each(const SectionInputs& inputs, std::size_t case_index, Verdict verdict, Measure measure) {
    return inputs.figures[case_index]
        .rows.where([&](const results::Row& row) { return row.finding->verdict == verdict; })
        .template column<double>([&](const results::Row& row) { return measure(*row.of, *row.finding); });
}

void add_undecided(const SectionInputs& inputs, Summary& summary) {
    blocks::Table table{"How close the undecided photographs came",
                        {{"Case"},
                         {"Undecided", "integer"},
                         {"Least margin found", "number"},
                         {"Median margin found", "number"},
                         {"Of the clean margin", "percent", "The median share of it that is left at the worst case"},
                         {"Flat outputs", "integer", "Searches whose margins were tied or clipped"}}};
    for (std::size_t i = 0; i < inputs.figures.size(); ++i) {
        const std::vector<double> margins =
            of_each(inputs, i, Verdict::undecided, [](const Answer&, const Finding& each) { return each.margin; });
        const std::vector<double> left =
            of_each(inputs, i, Verdict::undecided,
                    [](const Answer& eye, const Finding& each) { return each.margin / eye.margin; });
        if (margins.empty()) continue;
        table.rows.push_back({inputs.findings.title(i), margins.size(), std::ranges::min(margins),
                              metrics::quantile(margins, 0.5), metrics::quantile(left, 0.5),
                              inputs.figures[i].entry["flat"]});
    }
    table.caption = "The answer changes at a margin of 0. A search ends undecided when its budget is spent, or when "
                    "more queries are unlikely to settle it. Treat a photograph that came close as fragile. "
                    "task.stop = \"budget\" searches on.";
    if (!table.rows.empty()) add(summary, {table});
}

void add_recheck(const SectionInputs& inputs, Summary& summary) {
    if (inputs.options.recheck == 0) return;
    blocks::Table table{"Recheck",
                        {{"Case"},
                         {"Verdicts searched again", "integer"},
                         {"Overturned", "integer"},
                         {"False robust", "percent"},
                         {"Queries", "integer"}}};
    for (std::size_t i = 0; i < inputs.figures.size(); ++i) {
        const Value& again = inputs.figures[i].entry["recheck"];
        const auto [low, high] = again["interval"].as<Range>();
        table.rows.push_back({inputs.findings.title(i), again["searched"], again["overturned"],
                              blocks::Estimate{again["overturned_share"].number(), low, high}, again["queries"]});
    }
    table.caption = fmt::format("A random {:g}% of the robust verdicts were searched again, afresh and ten times as "
                                "deep. The share overturned estimates how often robust is false for this model. Those "
                                "count as broken.",
                                100 * inputs.options.recheck);
    add(summary, {table});
}

void add_audit(const SectionInputs& inputs, Summary& summary) {
    const int samples = inputs.options.audit;
    if (samples == 0) return;
    blocks::Table table{"Audit",
                        {{"Case"},
                         {"Verdicts audited", "integer"},
                         {"Overturned", "integer"},
                         {"With a sample below the bound", "integer"},
                         {"Samples below the bound", "percent"}}};
    for (std::size_t i = 0; i < inputs.figures.size(); ++i) {
        const Value& audit = inputs.figures[i].entry["audit"];
        table.rows.push_back({inputs.findings.title(i), audit["audited"], audit["overturned"], audit["bound_too_high"],
                              audit["samples_below_bound"].number() / audit["samples"].number()});
    }
    table.caption = fmt::format("Each robust verdict met {} fresh uniform samples, and one that changed the answer "
                                "overturned it. For each image that is "
                                "still robust, less than {:.3g}% of the range changes the answer, with 95% confidence "
                                "(Clopper-Pearson). Unlike the "
                                "estimated bound, this is a guarantee.",
                                samples, 100 * inputs.figures.front().entry["audit"]["breaking_share_below"].number());
    add(summary, {table});
}

void add_chance(const SectionInputs& inputs, Summary& summary) {
    if (inputs.options.chance == 0) return;
    blocks::Table table{"By chance",
                        {{"Case"},
                         {"Clean accuracy", "percent"},
                         {"Accuracy by chance", "percent", "At a point drawn at random from the range"},
                         {"Attacked accuracy", "percent"},
                         {"Broken", "integer"},
                         {"By no sample", "integer", "Only the search found a change"},
                         {"By a tenth or more", "integer", "Of the samples"}}};
    for (std::size_t i = 0; i < inputs.figures.size(); ++i) {
        const Figures& each = inputs.figures[i];
        const std::vector<double> shares =
            of_each(inputs, i, Verdict::broken, [](const Answer&, const Finding& found) { return found.broken_share; });
        table.rows.push_back({inputs.findings.title(i), each.estimate("clean_accuracy"),
                              each.estimate("chance_accuracy"), each.estimate("attacked_accuracy"), shares.size(),
                              std::ranges::count(shares, 0),
                              std::ranges::count_if(shares, [](double share) { return share >= 0.1; })});
    }
    table.caption = fmt::format("Each photograph met {} uniform samples of the range. A change that no sample finds "
                                "is rare, and one that many find can happen every day.",
                                inputs.options.chance);
    add(summary, {table});
}

} // namespace

void add_trust(const SectionInputs& inputs, Summary& summary) {
    blocks::Table table{.columns = {{"Case"},
                                    {"Optimizer"},
                                    {"Wrong", "integer"},
                                    {"Broken", "integer"},
                                    {"Undecided", "integer"},
                                    {"Robust", "integer"},
                                    {"Attack success rate", "percent"},
                                    {"Verified accuracy", "percent"},
                                    {"Queries a search", "number"},
                                    {"Time (s)", "number"}}};
    Value times = Value::list();
    for (std::size_t i = 0; i < inputs.figures.size(); ++i) {
        const Figures& each = inputs.figures[i];
        const SearchCase& where = inputs.findings.cases()[i];
        double seconds = 0;
        for (const results::Row& row : each.rows) seconds += row.finding->seconds;
        table.rows.push_back({where.title(), where.optimizer, each.count(Verdict::wrong), each.count(Verdict::broken),
                              each.count(Verdict::undecided), each.count(Verdict::robust),
                              each.entry["attack_success_rate"], each.entry["verified_accuracy"],
                              each.entry["mean_queries"], seconds});
        times.push(seconds);
    }
    summary.figures.set("timing", Value::table({{"result_seconds", times}}));
    table.caption =
        "Wrong: misread as taken. Broken: a perturbation in range changes the answer. Robust: none was "
        "found, and the estimated lower bound "
        "of the margin is above 0. Undecided: none was found, but the bound does not rule one out. The "
        "bound is estimated from the "
        "queries, so a narrow dip between them can escape it; task.recheck and task.audit put it to the test.";
    add(summary, {blocks::Heading{"The verdicts and what they cost"}, table});
    for (const auto part : {add_undecided, add_recheck, add_audit, add_chance}) part(inputs, summary);
}

} // namespace fovea::robustness
