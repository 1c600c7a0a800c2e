// What each fault does to a mask's Dice, or to a number in its own unit.
#include "summary/sections.hpp"

#include <numeric>

namespace fovea::robustness {
namespace {

/// The most harmful first.
std::vector<std::size_t> by_harm(const SectionInputs& inputs) {
    std::vector<std::size_t> order(inputs.figures.size());
    std::iota(order.begin(), order.end(), 0);
    std::ranges::stable_sort(order, std::greater(), [&](std::size_t i) {
        const Value& entry = inputs.figures[i].entry;
        return entry.has("worst_dice") ? -entry["worst_dice"].number() : entry["worst_change"].number();
    });
    return order;
}

std::string harm_in_words(const Value& entry, const std::string& fault) {
    if (entry.has("worst_dice"))
        return fmt::format("The mean Dice falls furthest, from {:.2f} to {:.2f}, when the photograph is {}.",
                           entry["dice"].number(), entry["worst_dice"].number(), fault);
    return fmt::format("The score moves furthest when the photograph is {}: by {:.3g} on average, and down by up to "
                       "{:.3g} and up by up to {:.3g}.",
                       fault, entry["worst_change"].number(), entry["largest_fall"].number(),
                       entry["largest_rise"].number());
}

/// Each photograph as taken against its worst case.
blocks::Plot values_plot(const SectionInputs& inputs, std::span<const std::size_t> cases) {
    const results::Rows& rows = inputs.findings.rows();
    const std::string title = rows.question.quantity->title();
    const std::vector<double> clean = rows.column<double>([](const results::Row& row) { return row.of->value(); });
    const auto [low, high] = std::ranges::minmax(clean);
    blocks::Plot plot{.title = "Each photograph at its worst case",
                      .x = {title + " as taken"},
                      .y = {title + " at the worst case"},
                      .series = {{"No change", "guide", {low, high}, {low, high}}}};
    for (const std::size_t i : cases)
        plot.series.push_back(
            {inputs.findings.title(i), "points", clean,
             inputs.figures[i].rows.column<double>([](const results::Row& row) { return row.finding->value; })});
    return plot;
}

} // namespace

void add_quantities(const SectionInputs& inputs, Summary& summary) {
    const Findings& findings = inputs.findings;
    if (findings.rows().empty()) return;
    const std::vector<std::size_t> order = by_harm(inputs);
    const std::string harm =
        harm_in_words(inputs.figures[order.front()].entry, findings.description(order.front()).words);
    pipeline::add_to_finding(summary, harm);

    results::FigureTable table({{"Fault"}, {"The photograph is"}});
    Value ranking = Value::list();
    for (const std::size_t i : order) {
        const Value& entry = inputs.figures[i].entry;
        table.add({findings.title(i), findings.description(i).words}, entry);
        Value rank = Value::table({{"words", findings.description(i).words}});
        for (const std::string& key : results::quantity_keys()) rank.set(key, entry[key]);
        for (const char* key : {"perturbation", "strength", "broken"}) rank.set(key, entry[key]);
        ranking.push(rank);
    }
    summary.figures.set("ranking", ranking);

    results::Keys keys = results::quantity_keys();
    keys.emplace_back("broken");
    std::string caption =
        "The most harmful first. A photograph that fails as taken is not searched, and counts as it is.";
    if (!findings.answers().has_truth()) caption = "The most harmful first, against what the model gives as taken.";
    if (inputs.options.stop_at_verdict()) {
        const std::string early = "Each search stopped at its verdict, so the very worst case may be worse; "
                                  "task.stop = \"budget\" finds it.";
        caption += ' ' + early;
        results::add_caption(summary, early);
    }
    add(summary, {blocks::Heading{"What each fault can do"}, table.of(keys, "", caption)});
    constexpr std::size_t most_plotted = 4;
    if (findings.answers().has_truth() || findings.rows().question.measures("score"))
        add(summary, {values_plot(inputs, std::span(order).first(std::min(order.size(), most_plotted)))});
}

} // namespace fovea::robustness
