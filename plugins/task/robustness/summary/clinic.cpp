#include "summary/clinic.hpp"

#include "numerics/metrics/wording.hpp"
#include "summary/sections.hpp"
#include "tasks/clinic/referrals.hpp"
#include "tasks/clinic/strata.hpp"
#include "tasks/clinic/tables.hpp"
#include "tasks/pipeline/names.hpp"

#include <numeric>

namespace fovea::robustness {
namespace {

enum class Stage { clean, attacked, verified };

bool knows_patients(const Findings& findings) {
    return findings.decision().knows_health() && findings.recorded().labelled() &&
           !findings.recorded().groups().empty();
}

std::vector<std::size_t> all_images(const Findings& findings) {
    std::vector<std::size_t> all(findings.eyes().size());
    std::iota(all.begin(), all.end(), 0);
    return all;
}

/// A photograph that is wrong as taken is not searched. So it stays as it is under attack, and is never verified.
clinic::Referral referral_of(const pipeline::Decision& decision, const SearchedImage& eye, const Finding& finding,
                             Stage stage) {
    clinic::Referral referral{.diseased = !decision.healthy(eye.truth), .referred = !decision.healthy(eye.predicted)};
    if (stage == Stage::attacked) referral.turnable = referral.referred == decision.healthy(finding.answer);
    if (stage == Stage::verified) referral.turnable = finding.verdict != Verdict::robust;
    return referral;
}

clinic::PatientFigures patients_at(const Findings& findings, std::size_t case_index,
                                   const std::vector<std::size_t>& images, Stage stage) {
    const std::vector<int> patients = findings.recorded().groups();
    clinic::Referrals referrals;
    for (const std::size_t i : images) {
        const SearchedImage& eye = findings.eyes()[i];
        referrals.emplace_back(referral_of(findings.decision(), eye, eye.findings[case_index], stage)).patient =
            patients[i];
    }
    return clinic::PatientFigures(referrals);
}

void add_patients(const Findings& findings, Summary& summary) {
    const Value clean = patients_at(findings, 0, all_images(findings), Stage::clean);
    const Value results = summary.figures["results"];
    summary.figures.set("patients", clean);
    summary.blocks.emplace_back(blocks::Heading{"Patients"});
    if (clean["diseased"] != 0) {
        const Value& worst = *std::ranges::min_element(
            results.items(), {}, [](const Value& result) { return result["patients"]["sensitivity"].number(); });
        const std::string text =
            fmt::format("Of {}, the model refers {} as taken, and {} at the worst case of {}.",
                        pipeline::counted(clean["diseased"].as<std::size_t>(), "diseased patient"),
                        metrics::percent(clean["sensitivity"].number()),
                        metrics::percent(worst["patients"]["sensitivity"].number()), clinic::case_title(worst));
        summary.blocks.emplace_back(blocks::Text{text});
        summary.table.caption += '\n' + text;
    }
    summary.blocks.emplace_back(clinic::attacked_patients_table(results));
}

} // namespace

Value patient_figures(const Findings& findings, std::size_t case_index, const std::vector<std::size_t>& images) {
    if (!knows_patients(findings)) return {};
    clinic::PatientFigures all = patients_at(findings, case_index, images, Stage::attacked);
    for (const auto& [prefix, stage] :
         {std::pair{"clean_", Stage::clean}, {"attacked_", Stage::attacked}, {"verified_", Stage::verified}}) {
        const clinic::PatientFigures own = patients_at(findings, case_index, images, stage);
        for (const auto& [key, estimate] : own.estimates.figures)
            all.estimates.figures.emplace_back(prefix + key, estimate);
    }
    return all;
}

Value patient_figures(const Findings& findings, std::size_t case_index) {
    return patient_figures(findings, case_index, all_images(findings));
}

Value worst_strata(const Findings& findings, std::size_t case_index) {
    const pipeline::Decision& decision = findings.decision();
    std::vector<clinic::Outcomes> figures;
    for (const auto& [prefix, least] : {std::pair{"clean_", Verdict::broken}, {"attacked_", Verdict::undecided}}) {
        const auto add = [&, prefix = std::string(prefix), least = least](const char* name,
                                                                          std::optional<bool> healthy) {
            clinic::Outcomes& outcomes = figures.emplace_back(clinic::Outcomes{prefix + name});
            for (const SearchedImage& eye : findings.eyes())
                outcomes.hits.push_back(healthy && *healthy != decision.healthy(eye.truth)
                                            ? std::nullopt
                                            : std::optional(eye.findings[case_index].verdict >= least));
        };
        add("accuracy", std::nullopt);
        if (!decision.knows_health() || decision.answers().size() != 2) continue;
        add("sensitivity", false);
        add("specificity", true);
    }
    const pipeline::ImageRecords& recorded = findings.recorded();
    return clinic::to_value(clinic::worst_strata(clinic::strata_of(recorded.items()), recorded.groups(), figures));
}

void add_patients_and_strata(const SectionInputs& inputs, Summary& summary) {
    if (knows_patients(inputs.findings)) add_patients(inputs.findings, summary);
    const std::vector<Value> tables = clinic::attacked_strata_tables(summary.figures["results"]);
    if (!tables.empty()) summary.blocks.emplace_back(blocks::Heading{"Strata"});
    summary.blocks.insert(summary.blocks.end(), tables.begin(), tables.end());
}

} // namespace fovea::robustness
