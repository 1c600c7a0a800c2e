#include "rejected.hpp"

#include "numerics/metrics/intervals.hpp"
#include "numerics/metrics/wording.hpp"
#include "tasks/clinic/referrals.hpp"
#include "tasks/clinic/tables.hpp"
#include "tasks/pipeline/records/quality_report.hpp"

#include <cmath>

namespace fovea::evaluate {
namespace {

Value figures_when_referred(const pipeline::Predictions& all, const Evaluation& question, std::uint64_t seed) {
    const LabelledAnswers cases = cases_of(all, question);
    const auto referred = [&](const LabelledAnswer& each) { return each.flagged || !all.gradable(each.image); };
    const auto referrals = column<clinic::Referral>(
        cases, [&](const LabelledAnswer& each) { return clinic::Referral{each.group, each.diseased, referred(each)}; });
    metrics::Estimates figures{
        "",
        cases.size(),
        {{"sensitivity", clinic::sensitivity(referrals, seed)}, {"specificity", clinic::specificity(referrals, seed)}}};
    // Of more than two answers, a referral names none.
    if (question.decision.answers().size() == 2)
        figures.figures.emplace_back("accuracy", metrics::share(column<char>(cases,
                                                                             [&](const LabelledAnswer& each) {
                                                                                 return referred(each) == each.diseased;
                                                                             }),
                                                                column<int>(cases, &LabelledAnswer::group), seed));
    std::optional<clinic::PatientFigures> patients;
    if (question.knows_patients) patients.emplace(referrals);
    if (question.prevalence) clinic::add_predictive_values(figures, referrals, *question.prevalence, seed);
    if (question.prevalence && patients)
        clinic::add_predictive_values(patients->estimates, patients->patients, *question.prevalence, seed);
    return figures.to_value().update(Value::table({{"patients", patients}, {"prevalence", question.prevalence}}));
}

} // namespace

void add_rejected(Summary& summary, Run run, const pipeline::Predictions& all, const Evaluation& question,
                  std::uint64_t seed) {
    if (!all.recorded().checked()) return;
    pipeline::add_quality_check(run, seed, "The figures are for those that pass.", summary);
    summary.blocks.emplace_back(blocks::Heading{"With the rejected photographs referred", 2});
    if (!question.refers()) {
        summary.blocks.emplace_back(blocks::Text{
            "For these figures, name the healthy classes in decision.healthy, and give a detector a threshold.",
            "note"});
        return;
    }
    const Value referred = figures_when_referred(all, question, seed);
    summary.figures.set("quality", Value(summary.figures["quality"]).set("referred", referred));
    summary.blocks.emplace_back(clinic::referral_table(referred));
    if (std::isnan(referred["sensitivity"].number() + referred["specificity"].number())) return;
    const std::string text = fmt::format("With the rejected ones referred, sensitivity is {} and specificity {}.",
                                         metrics::percent(referred["sensitivity"].number()),
                                         metrics::percent(referred["specificity"].number()));
    pipeline::add_to_finding(summary, text);
}

} // namespace fovea::evaluate
