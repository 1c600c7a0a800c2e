// Figures by patient and by stratum, as taken and under attack.
#include "numerics/metrics/wording.hpp"
#include "summary/sections.hpp"
#include "tasks/pipeline/names.hpp"
#include "tasks/results/measure.hpp"

namespace fovea::robustness {
namespace {

void add_patients(const SectionInputs& inputs, Summary& summary) {
    summary.figures.update(
        measure_patients(inputs.findings.rows(), {"sensitivity", "specificity"}, inputs.options.seed));
    const Value& clean = summary.figures["patients"];
    const Value& cases = summary.figures["results"];
    add(summary, {blocks::Heading{"Patients"}});
    if (clean["diseased"] != 0) {
        const Value& worst = *std::ranges::min_element(
            cases.items(), {}, [](const Value& result) { return result["patients"]["sensitivity"].number(); });
        const std::string text =
            fmt::format("Of {}, the model refers {} as taken, and {} at the worst case of {}.",
                        pipeline::counted(clean["diseased"].as<std::size_t>(), "diseased patient"),
                        metrics::percent(clean["sensitivity"].number()),
                        metrics::percent(worst["patients"]["sensitivity"].number()), results::case_title(worst));
        add(summary, {blocks::Text{text}});
        results::add_caption(summary, text);
    }
    add(summary, {results::attacked_patients_table(cases)});
}

} // namespace

void add_patients_and_strata(const SectionInputs& inputs, Summary& summary) {
    if (inputs.figures.front().entry.has("patients")) add_patients(inputs, summary);
    const std::vector<Value> tables = results::attacked_strata_tables(summary.figures["results"]);
    if (!tables.empty()) add(summary, {blocks::Heading{"Strata"}});
    add(summary, tables);
}

} // namespace fovea::robustness
