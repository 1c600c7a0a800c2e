#include "numerics/metrics/wording.hpp"
#include "summary/sections.hpp"
#include "tasks/pipeline/names.hpp"

#include <fmt/ranges.h>

namespace fovea::robustness {
namespace {

using pipeline::counted;

/// The case that breaks most images; of equals, the one that leaves fewest verified.
std::size_t most_damaging(const std::vector<Figures>& figures) {
    const auto damage = [](const Figures& each) {
        return std::pair(each.count(Verdict::broken), each.count(Verdict::undecided));
    };
    return std::ranges::max_element(figures, {}, damage) - figures.begin();
}

/// `named` is the case that the finding has just described.
std::string missed_disease(const SectionInputs& inputs, std::size_t named) {
    const auto most = std::ranges::max_element(inputs.figures, {}, &Figures::turned_healthy);
    if (most->turned_healthy == 0) return "";
    const bool exact = inputs.findings.decision().answers().size() == 2;
    const std::string how =
        most->turned_healthy == inputs.figures[named].turned_healthy
            ? "in that way"
            : "when the photograph is " + inputs.findings.description(most - inputs.figures.begin()).words;
    return fmt::format(" Of the {} that it recognises, {}{} can be made to pass as healthy {}.",
                       counted(most->diseased, "diseased eye"), exact ? "" : "at least ", most->turned_healthy, how);
}

std::string finding(const SectionInputs& inputs) {
    const std::size_t index = most_damaging(inputs.figures);
    const Figures& worst = inputs.figures[index];
    if (worst.rows.empty()) return "No photograph has been assessed.";
    std::string text = inputs.findings.answers().has_truth()
                           ? fmt::format("The model is right on {} of {} as taken.", worst.searched(),
                                         counted(worst.rows.size(), "photograph"))
                           : fmt::format("The model read {}.", counted(worst.rows.size(), "photograph"));
    if (worst.searched() == 0) return text + " That leaves no right answer to put to the test.";

    const std::string when = "when the photograph is " + inputs.findings.description(index).words;
    const std::size_t open = worst.count(Verdict::undecided);
    if (worst.count(Verdict::broken) == 0)
        return text + " No perturbation in range was found that changes an answer." +
               (open > 0 ? fmt::format(" For {}, a change could not be ruled out {}.", open, when) : "");
    text += fmt::format(" {} answer can be changed for {} of those ({}) {}.",
                        inputs.figures.size() > 1 ? "At worst, its" : "Its", worst.count(Verdict::broken),
                        metrics::percent(worst.entry["attack_success_rate"].number()), when);
    if (open > 0) text += fmt::format(" For {} more, a change could not be ruled out.", open);
    return text + missed_disease(inputs, index);
}

/// Empty if every perturbation is smooth.
std::string unbounded(const Findings& findings) {
    std::vector<std::string> names;
    for (const std::vector<std::size_t>& series : findings.series())
        if (const std::string& name = findings.cases()[series.front()].perturbation;
            !findings.description(series.front()).smooth && std::ranges::find(names, name) == names.end())
            names.push_back(name);
    if (names.empty()) return "";
    return fmt::format(" Nothing is verified under a perturbation that is not smooth: {}.", fmt::join(names, ", "));
}

void add_missed_disease(const SectionInputs& inputs, Summary& summary) {
    const pipeline::Decision& decision = inputs.findings.decision();
    add(summary, {blocks::Heading{"Diseased eyes turned healthy"}});
    if (!decision.knows_health()) {
        add(summary,
            {blocks::Text{
                "To count these (the Type II error), name the healthy classes in the config, as decision.healthy.",
                "note"}});
        return;
    }
    const bool exact = decision.answers().size() == 2;
    if (!exact && inputs.figures.front().diseased == 0) {
        add(summary, {blocks::Text{"No diseased eye was recognised as taken, so none could be turned.", "note"}});
        return;
    }
    results::FigureTable cases({{"Perturbation"}, {"Diseased eyes recognised", "integer"}});
    for (std::size_t i = 0; i < inputs.figures.size(); ++i)
        cases.add({inputs.findings.title(i), inputs.figures[i].diseased}, inputs.figures[i].entry);
    results::Keys keys = results::staged({"sensitivity", "specificity"});
    keys.insert(keys.begin(), "diseased_turned_healthy");
    blocks::Table table = cases.of(keys);
    if (!exact) table.columns.back().title += ", at least";
    table.caption = "The Type II error: of the diseased eyes that the model recognises as taken, the share that it "
                    "calls healthy at the worst case.";
    if (!exact)
        table.caption += " This is a lower limit, because a search is after any wrong answer, not the healthy one. To "
                         "measure it exactly, "
                         "merge the classes into two answers with decision.groups.";
    add(summary, {table});
}

} // namespace

void add_overview(const SectionInputs& inputs, Summary& summary) {
    const results::FigureTable cases = results::rows_of_searches(summary.figures["results"]);
    const bool of_classes = !inputs.findings.rows().question.quantity;
    const bool lacks_labels = of_classes && !inputs.findings.answers().has_truth();
    summary.table = of_classes ? cases.of({"images", "clean_accuracy", "attacked_accuracy", "verified_accuracy",
                                           "attack_success_rate", "undecided", "queries"},
                                          "", "Accuracy as taken, at the worst case found, and by the estimated bound.")
                               : cases.of({"images", "dice", "worst_dice", "largest_fall", "largest_rise", "wrong",
                                           "broken", "undecided", "robust", "queries"});
    if (lacks_labels)
        results::add_caption(summary, "There are no labels, so the clean prediction stands for the label.");
    add(summary, {blocks::Text{finding(inputs), "finding"}});
    if (lacks_labels)
        add(summary, {blocks::Text{"The photographs have no labels, so the clean prediction stands for the label. The "
                                   "figures say whether the "
                                   "model keeps its answer, not whether that answer is right.",
                                   "warning"}});
    (of_classes ? add_ranking : add_quantities)(inputs, summary);
    add(summary, {blocks::Text{"The model's answer is " + inputs.findings.decision().rule() + '.', "note"},
                  blocks::Heading{"Accuracy"}});
    if (!of_classes) add(summary, {blocks::Text{"An answer counts as right while it holds.", "note"}});
    add_accuracy_plots(inputs, summary);
    const char* resampled = inputs.findings.rows().question.names_patients ? ", over patients" : "";
    add(summary, {cases.of({"clean_accuracy", "attacked_accuracy", "verified_accuracy", "attack_success_rate"}, "",
                           fmt::format("Intervals are 95%{}.{}", resampled, unbounded(inputs.findings)))});
    if (of_classes) add_missed_disease(inputs, summary);
}

} // namespace fovea::robustness
