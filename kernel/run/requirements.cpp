#include "kernel/run/requirements.hpp"

#include "kernel/config/spelling.hpp"

#include <fmt/ranges.h>

#include <algorithm>
#include <cmath>

namespace fovea::kernel {
namespace {

/// A second "chain" of a run is called "chain#2", and a gate on "chain" must not miss it.
bool named(const Value& name, const std::string& wanted) {
    return wanted.empty() || name == wanted || (name.is_text() && name.text().starts_with(wanted + '#'));
}

bool selects(const Requirement& requirement, const Value& result) {
    return named(result["perturbation"], requirement.perturbation) &&
           named(result["optimizer"], requirement.optimizer) &&
           (!requirement.strength || std::abs(result["strength"].number() - *requirement.strength) < 1e-9);
}

std::string name_of(const Value& result, const std::string& source) {
    std::string name;
    if (result.has("perturbation")) name += " for " + result["perturbation"].text();
    if (std::isfinite(result["strength"].number())) name += fmt::format(" {}", result["strength"].number());
    if (result.has("optimizer")) name += " with " + result["optimizer"].text();
    return source.empty() ? name : name + " in " + source;
}

/// A figure in a nested table is named with dots.
const Value& figure_in(const Value& figures, std::string_view name) {
    const std::size_t dot = name.find('.');
    if (figures.has(name) || dot == std::string_view::npos) return figures[name];
    return figure_in(figures[name.substr(0, dot)], name.substr(dot + 1));
}

std::optional<std::string> miss(const Requirement& requirement, const Value& result) {
    const Value& figures = requirement.source.empty() ? result : result["sources"][requirement.source];
    const std::string subject = requirement.figure + name_of(result, requirement.source);
    const Value& figure = figure_in(figures, requirement.figure);
    if (!figure.is_number() || !std::isfinite(figure.number())) {
        if (figures.is_null()) return fmt::format("{} is undefined: no image has that source", subject);
        if (std::ranges::find(figures.keys(), requirement.figure) != figures.keys().end())
            return subject + " is undefined";
        return fmt::format("{} is undefined\n{}summary.json shows the figures", subject,
                           suggestion(requirement.figure, figures.keys()));
    }
    if (requirement.min && figure.number() < *requirement.min)
        return fmt::format("{} is {:.4g}, below the required {}", subject, figure.number(), *requirement.min);
    if (requirement.max && figure.number() > *requirement.max)
        return fmt::format("{} is {:.4g}, above the allowed {}", subject, figure.number(), *requirement.max);
    return std::nullopt;
}

} // namespace

void Requirement::declare(Params<Requirement>& params) {
    params.add("figure", &Requirement::figure, "A figure of summary.json, such as verified_accuracy").required();
    params.add("min", &Requirement::min, "The least that passes");
    params.add("max", &Requirement::max, "The most that passes");
    params.add("perturbation", &Requirement::perturbation, "Only the results for this perturbation");
    params.add("strength", &Requirement::strength, "Only the results at this strength");
    params.add("optimizer", &Requirement::optimizer, "Only the results of this optimizer");
    params.add("source", &Requirement::source, "The figure for the images of this source");
}

std::vector<std::string> missed_requirements(const std::vector<Requirement>& requirements, const Value& summary) {
    std::vector<std::string> misses;
    for (const Requirement& requirement : requirements) {
        std::vector<Value> results = summary["results"].items();
        const auto in_result = [&](const Value& result) { return !figure_in(result, requirement.figure).is_null(); };
        if (results.empty() || (in_result(summary) && std::ranges::none_of(results, in_result))) results = {summary};
        std::erase_if(results, [&](const Value& result) { return !selects(requirement, result); });
        if (results.empty())
            misses.push_back(fmt::format("the [[require]] on {} selects no result", requirement.figure));
        for (const Value& result : results)
            if (auto line = miss(requirement, result)) misses.push_back(std::move(*line));
    }
    return misses;
}

} // namespace fovea::kernel
