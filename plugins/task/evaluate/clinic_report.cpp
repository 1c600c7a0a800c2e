#include "clinic_report.hpp"

#include "numerics/metrics/wording.hpp"
#include "tasks/clinic/strata.hpp"
#include "tasks/clinic/tables.hpp"

namespace fovea::evaluate {
namespace {

using namespace blocks;

std::vector<clinic::Outcomes> outcomes_of(const LabelledAnswers& cases, const Evaluation& question) {
    using Hit = std::optional<bool>;
    if (!question.decides) return {};
    std::vector<clinic::Outcomes> outcomes{
        {"accuracy", column<Hit>(cases, [](const LabelledAnswer& each) { return each.answer == each.truth; })}};
    if (!question.decision.knows_health()) return outcomes;
    for (const bool diseased : {true, false})
        outcomes.push_back(
            {diseased ? "sensitivity" : "specificity", column<Hit>(cases, [&](const LabelledAnswer& each) {
                 return each.diseased == diseased ? Hit(each.flagged == diseased) : Hit();
             })});
    return outcomes;
}

} // namespace

void add_operating_point(Summary& summary, const Evaluation& question, const Figures& figures) {
    if (!question.refers()) return;
    if (const std::optional<double> threshold = question.decision.threshold())
        summary.figures.update(calibration::threshold_figures(*threshold, !question.decision.scores()));
    summary.figures.update(Value::table({{"prevalence", question.prevalence}}));
    summary.blocks.insert(summary.blocks.end(), {Heading{"The operating point"},
                                                 Text{"The model's answer is " + question.decision.rule() + '.'},
                                                 clinic::referral_table(summary.figures)});
    if (!figures.patients) return;
    const Estimates& patients = figures.patients->estimates;
    if (std::isnan(patients.find("sensitivity")->value + patients.find("specificity")->value)) return;
    summary.table.caption = fmt::format("By patient ({}), sensitivity is {} and specificity {}.", patients.images,
                                        metrics::share_in_words(*patients.find("sensitivity")),
                                        metrics::share_in_words(*patients.find("specificity")));
}

void add_strata(Summary& summary, const pipeline::ImageRecords& recorded, const LabelledAnswers& cases,
                const Evaluation& question, std::uint64_t seed) {
    const std::vector<clinic::Stratum> strata = clinic::strata_of(recorded.items());
    if (strata.empty()) return;
    const Value figures = clinic::by_stratum(strata, [&](const clinic::Stratum& stratum) {
        return Figures(subset(cases, stratum.images), question, seed).to_value();
    });
    summary.figures.set("strata", figures);
    summary.blocks.insert(summary.blocks.end(), {Heading{"Strata"}, clinic::evaluated_strata_table(figures)});

    const std::vector<clinic::Gap> gaps = clinic::worst_strata(strata, recorded.groups(), outcomes_of(cases, question));
    if (gaps.empty()) return;
    summary.figures.set("worst_strata", clinic::to_value(gaps));
    summary.blocks.insert(summary.blocks.end() - 1, Text{clinic::clearest_gap(gaps)});
    summary.blocks.emplace_back(clinic::gaps_table("The worst of each column", summary.figures["worst_strata"]));
    summary.table.caption += (summary.table.caption.empty() ? "" : "\n") + clinic::clearest_gap(gaps);
}

} // namespace fovea::evaluate
