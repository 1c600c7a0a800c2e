#include "summary/sections.hpp"
#include "tasks/pipeline/names.hpp"

namespace fovea::robustness {
namespace {

/// A search ends at the first changed answer. If that can be another disease, it does not show which eyes can be
/// hidden.
bool has_one_disease(const pipeline::Decision& decision) {
    int diseases = 0;
    for (int answer = 0; answer < std::ssize(decision.answers()); ++answer)
        diseases += decision.healthy(answer) ? 0 : 1;
    return decision.knows_health() && diseases == 1;
}

/// The most harmful case of each sweep, and of those the most harmful first: by the diseased eyes hidden, if those are
/// known, and then by the answers changed. Of a sweep's equals, the strongest stands for it.
std::vector<std::size_t> ranked_cases(const SectionInputs& inputs) {
    const bool by_hidden = has_one_disease(inputs.findings.decision());
    const auto harm = [&](std::size_t index) {
        const Figures& figures = inputs.figures[index];
        return std::pair(by_hidden ? figures.turned_healthy : 0, figures.count(Verdict::broken));
    };
    std::vector<std::size_t> ranked;
    for (std::size_t i = 0; i < inputs.figures.size(); ++i) {
        if (inputs.findings.cases()[i].sweep == ranked.size()) ranked.push_back(i);
        else if (harm(i) >= harm(ranked.back())) ranked.back() = i;
    }
    std::ranges::stable_sort(ranked, std::greater(), harm);
    return ranked;
}

std::string caption(const SectionInputs& inputs, bool counts_disease) {
    const Figures& any = inputs.figures.front();
    const pipeline::Decision& decision = inputs.findings.decision();
    std::string text = fmt::format("Each fault was searched for its worst case in {}",
                                   pipeline::counted(any.searched(), "photograph"));
    if (counts_disease)
        text += fmt::format(", of which {} {} diseased. An eye is hidden if the model then calls it healthy.",
                            any.diseased, any.diseased == 1 ? "is" : "are");
    else if (has_one_disease(decision)) text += ". None is of a diseased eye that the model recognises.";
    else if (decision.knows_health())
        text += ". To count the diseased eyes that it hides, merge the diseases into one answer with decision.groups.";
    else text += ". To count the diseased eyes that it hides, name the healthy classes in decision.healthy.";
    if (!inputs.options.quality.is_null()) text += " Only faults that pass the quality check count.";
    return text;
}

std::optional<blocks::Pictures> ranking_card(const SectionInputs& inputs, std::size_t index, std::size_t rank) {
    const Findings& findings = inputs.findings;
    const SearchCase& where = findings.cases()[index];
    const std::vector<PicturedCase> pictured_cases = exhibits_of(inputs, where.sweep);
    if (pictured_cases.empty()) return std::nullopt;
    const PicturedCase& worst = pictured_cases.front();
    const Answer& eye = findings.eye(worst.image);
    const Finding& finding = eye.findings[worst.case_index];
    const std::string& taken = findings.answer(eye.predicted);
    const bool same = finding.verdict != Verdict::broken && !finding.rejected;
    return blocks::Pictures{
        fmt::format("{}. {}", rank, where.perturbation),
        {{worst.after,
          same ? "Still " + taken : fmt::format("Was {}, now {}", taken, findings.worst_answer(finding))}}};
}

} // namespace

void add_ranking(const SectionInputs& inputs, Summary& summary) {
    const Findings& findings = inputs.findings;
    const std::vector<std::size_t> ranked = ranked_cases(inputs);
    const auto at_camera = [&](std::size_t index) { return findings.description(index).at_camera; };
    if (ranked.size() < 2 || inputs.figures.front().searched() == 0 || std::ranges::none_of(ranked, at_camera)) return;

    const bool counts_disease = has_one_disease(findings.decision()) && inputs.figures.front().diseased > 0;
    blocks::Table table{.columns = {{"Fault"}, {"The photograph is"}}, .caption = caption(inputs, counts_disease)};
    if (counts_disease) table.columns.insert(table.columns.end(), {{"Eyes hidden", "integer"}, {"Share", "percent"}});
    table.columns.push_back({"Answers changed", "integer", "Of diseased and of healthy eyes"});
    Value ranking = Value::list();
    std::vector<Value> cards;
    for (const std::size_t index : ranked) {
        const SearchCase& where = findings.cases()[index];
        const Figures& figures = inputs.figures[index];
        const std::string words = findings.description(index).words;
        std::vector<Value>& row = table.rows.emplace_back(std::vector<Value>{where.perturbation, words});
        if (counts_disease)
            row.insert(row.end(), {figures.turned_healthy, figures.estimate("diseased_turned_healthy")});
        row.emplace_back(figures.count(Verdict::broken));
        ranking.push(Value::table({{"perturbation", where.perturbation},
                                   {"strength", where.strength},
                                   {"words", words},
                                   {"hidden", counts_disease ? Value(figures.turned_healthy) : Value()},
                                   {"broken", figures.count(Verdict::broken)}}));
        if (const auto picture = ranking_card(inputs, index, table.rows.size())) cards.emplace_back(*picture);
    }
    summary.figures.set("ranking", ranking);
    add(summary,
        {blocks::Heading{counts_disease ? "The faults that hide disease" : "The faults that change answers"}, table});
    summary.blocks.insert(summary.blocks.end(), cards.begin(), cards.end());
}

} // namespace fovea::robustness
