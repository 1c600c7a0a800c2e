#include "summary/sections.hpp"
#include "tasks/results/quality_report.hpp"

namespace fovea::robustness {
namespace {

void add_sources(const SectionInputs& inputs, Summary& summary) {
    if (inputs.figures.front().entry["sources"].size() < 2) return;
    results::FigureTable table({{"Case"}, {"Source"}});
    for (std::size_t i = 0; i < inputs.figures.size(); ++i)
        for (const Value& sources = inputs.figures[i].entry["sources"]; const std::string& source : sources.keys())
            table.add({inputs.findings.title(i), source}, sources[source]);
    add(summary,
        {blocks::Heading{"Each source"}, table.of({"images", "clean_accuracy", "attacked_accuracy", "verified_accuracy",
                                                   "dice", "worst_dice", "worst_change"})});
}

} // namespace

void add_transitions(const SectionInputs& inputs, Summary& summary) {
    if (inputs.findings.rows().question.quantity) return;
    add(summary,
        {blocks::Heading{"How the answers change"},
         blocks::Text{"Each row sums to 100%. A photograph that is wrong as taken counts with that wrong answer.",
                      "note"}});
    for (std::size_t i = 0; i < inputs.figures.size(); ++i) add(summary, {transitions(inputs.findings, i)});
}

void add_silent_failures(const SectionInputs& inputs, Summary& summary) {
    if (!inputs.findings.recorded().checked()) return;
    results::add_quality_check(summary, inputs.findings.answers(), inputs.options.seed,
                               "Of those that pass, only silent failures count: a changed answer that passes too.");
    add(summary, {blocks::Text{"Every margin in this report is the greater of two: how far the right answer leads, and "
                               "how far the check leans to rejecting. So “robust” means that throughout the range, by "
                               "the estimated bound, the answer is right or the photograph is rejected.",
                               "note"}});
}

void add_each_image(const SectionInputs& inputs, Summary& summary) {
    add_sources(inputs, summary);
    constexpr std::size_t most_rows = 50'000;
    const Findings& findings = inputs.findings;
    struct Row {
        std::pair<bool, double> rank; ///< the least margin first, but those that were wrong all along last
        std::size_t image;
        std::size_t case_index;
    };
    std::vector<Row> rows;
    for (std::size_t i = 0; i < findings.rows().size(); ++i) {
        const Answer& eye = findings.eye(i);
        for (std::size_t c = 0; c < eye.findings.size(); ++c)
            rows.push_back({{eye.margin <= 0, eye.findings[c].margin}, i, c});
    }
    std::ranges::stable_sort(rows, {}, &Row::rank);

    blocks::Table table{
        .columns = {{"Image"},
                    {"Label"},
                    {"Case"},
                    {"Verdict"},
                    {"Answer as taken"},
                    {"At the worst case"},
                    {"Clean margin", "number", "How far the right answer leads; at or below 0 it is lost"},
                    {"Worst margin", "number"},
                    {"Estimated bound", "number"},
                    {"Queries", "integer"}},
        .caption = "images.csv holds every row, with the worst case's parameters."};
    if (rows.size() > most_rows) {
        table.caption.insert(0, fmt::format("These are the {} rows of least margin, of {}. ", most_rows, rows.size()));
        rows.resize(most_rows);
    }
    for (const Row& row : rows) {
        const Answer& eye = findings.eye(row.image);
        const Finding& finding = eye.findings[row.case_index];
        table.rows.push_back({eye.item.name, eye.item.label, findings.title(row.case_index), name_of(finding.verdict),
                              findings.as_taken(eye), findings.at_worst(finding), eye.margin, finding.margin,
                              finding.bound, finding.queries});
    }
    add(summary, {blocks::Heading{"Each photograph"}});
    summary.blocks.emplace_back(table);
}

} // namespace fovea::robustness
