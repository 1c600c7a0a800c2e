#include "numerics/metrics/intervals.hpp"
#include "summary/sections.hpp"

#include <fmt/ranges.h>

namespace fovea::robustness {
namespace {

/// What a strength means: "rotation -9° to 9°, ...".
std::string ranges_in_words(const SearchCase& where) {
    std::vector<std::string> parts;
    for (const Parameter& side : where.box)
        if (!side.fixed())
            parts.push_back(fmt::format("{0} {1:.3g}{3} to {2:.3g}{3}", side.name, side.low, side.high, side.unit));
    return parts.empty() ? "" : fmt::format("{} searches {}.", where.title(), fmt::join(parts, ", "));
}

blocks::Plot empty_plot(const std::string& title, const std::string& x_label, const std::string& style) {
    return {title,
            {x_label},
            {"Share of photographs", "percent", Range{0, 1}},
            {{"Right as taken", style == "marked" ? "guide" : style},
             {"Right at the worst case found", style},
             {"Right throughout (estimated)", style}}};
}

void add_point(blocks::Plot& plot, double x, const Figures& figures) {
    constexpr std::array keys{"clean_accuracy", "attacked_accuracy", "verified_accuracy", "attack_success_rate"};
    plot.x.ticks.push_back(x);
    for (std::size_t i = 0; i < plot.series.size(); ++i) {
        const blocks::Estimate estimate = figures.estimate(keys.at(i));
        metrics::add_point(plot.series[i], x,
                           plot.series[i].style == "guide" ? blocks::Estimate{estimate.value} : estimate);
    }
}

blocks::Plot against_strength(const SectionInputs& inputs, const std::vector<std::size_t>& cases) {
    const SearchCase& last = inputs.findings.cases()[cases.back()];
    blocks::Plot plot = empty_plot(
        last.perturbation + (inputs.findings.several_optimizers() ? ", " + last.optimizer : ""), "Strength", "marked");
    plot.series.push_back({"Attack success rate", "marked"});
    for (const std::size_t i : cases) add_point(plot, inputs.findings.cases()[i].strength.number(), inputs.figures[i]);
    if (plot.x.ticks.size() > 6) plot.x.ticks.clear();
    plot.caption = ranges_in_words(last);
    return plot;
}

} // namespace

void add_accuracy_plots(const SectionInputs& inputs, Summary& summary) {
    blocks::Plot singles = empty_plot("Before and after the search", "Perturbation", "bars");
    for (const std::vector<std::size_t>& cases : inputs.findings.series()) {
        if (cases.size() > 1) {
            add(summary, {against_strength(inputs, cases)});
            continue;
        }
        add_point(singles, singles.x.ticks.size(), inputs.figures[cases.front()]);
        singles.x.names.push_back(inputs.findings.title(cases.front()));
        const std::string ranges = ranges_in_words(inputs.findings.cases()[cases.front()]);
        if (singles.caption.find(ranges) == std::string::npos)
            singles.caption += (singles.caption.empty() ? "" : "\n") + ranges;
    }
    if (!singles.x.ticks.empty()) add(summary, {singles});
}

} // namespace fovea::robustness
