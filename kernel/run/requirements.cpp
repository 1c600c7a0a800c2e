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
           named(result["optimizer"], requirement.optimizer) && named(result["model"], requirement.model) &&
           (!requirement.strength || std::abs(result["strength"].number() - *requirement.strength) < 1e-9);
}

std::string name_of(const Value& result, const std::string& source) {
    std::string name;
    const auto add = [&](const char* word, const char* key) {
        if (result[key].is_text() && !result[key].text().empty()) name += word + result[key].text();
    };
    add(" of ", "model");
    add(" of ", "variant");
    add(" on ", "data");
    add(" for ", "perturbation");
    if (std::isfinite(result["strength"].number())) name += fmt::format(" {}", result["strength"].number());
    add(" with ", "optimizer");
    return source.empty() ? name : name + " in " + source;
}

/// Figures under their full names.
using Found = std::vector<std::pair<std::string, Value>>;

/// A figure in a nested table is named with dots, an item of a list by its place, and `*` stands for every entry.
/// A key may hold dots itself, as the age band 62.5-70 does.
void find_figures(const Value& figures, std::string_view rest, const std::string& above, Found& found) {
    for (std::size_t i = 0; i < figures.size(); ++i) {
        const std::string key = figures.is_table() ? figures.keys()[i] : std::to_string(i);
        const std::string head = rest == "*" || rest.starts_with("*.") ? "*" : key;
        if (rest == head) found.emplace_back(above + key, figures.at(i));
        else if (rest.starts_with(head + '.'))
            find_figures(figures.at(i), rest.substr(head.size() + 1), above + key + '.', found);
    }
}

Found figures_in(const Value& figures, const std::string& name) {
    Found found;
    find_figures(figures, name, "", found);
    return found;
}

struct Judgement {
    std::vector<double> values;
    std::vector<std::string> misses;
};

void judge_result(const Requirement& requirement, const Value& result, Judgement& judgement) {
    const Value& figures = requirement.source.empty() ? result : result["sources"][requirement.source];
    const std::string where = name_of(result, requirement.source);
    const Found found = figures_in(figures, requirement.figure);
    if (found.empty())
        judgement.misses.push_back(requirement.figure + where + " is undefined" +
                                   (figures.is_null() ? ": no image has that source"
                                                      : '\n' + suggestion(requirement.figure, figures.keys()) +
                                                            "summary.json shows the figures"));
    for (const auto& [name, figure] : found) {
        const auto miss = [&, subject = name + where](const std::string& how) {
            judgement.misses.push_back(fmt::format("{} is {}", subject, how));
        };
        // Of a list such as `warnings` the length counts. That of an interval would always be 2.
        const bool counted = figure.is_list() && std::ranges::all_of(figure.items(), [](const Value& item) {
                                 return item.is_text() || item.is_table();
                             });
        double value = figure.is_number() ? figure.number() : undefined;
        if (counted) value = static_cast<double>(figure.size());
        judgement.values.push_back(value);
        if (figure.is_list() && !counted) miss(fmt::format("a list\nname one of its items, as in {}.0", name));
        else if (!std::isfinite(value)) miss("undefined");
        else if (requirement.min && value < *requirement.min)
            miss(fmt::format("{:.4g}, below the required {}", value, *requirement.min));
        else if (requirement.max && value > *requirement.max)
            miss(fmt::format("{:.4g}, above the allowed {}", value, *requirement.max));
    }
}

Judgement judge(const Requirement& requirement, const Value& summary) {
    std::vector<Value> results = summary["results"].items();
    const auto in_result = [&](const Value& result) { return !figures_in(result, requirement.figure).empty(); };
    if (results.empty() || (in_result(summary) && std::ranges::none_of(results, in_result))) results = {summary};
    std::erase_if(results, [&](const Value& result) { return !selects(requirement, result); });
    Judgement judgement;
    if (results.empty())
        judgement.misses.push_back(fmt::format("the [[require]] on {} selects no result", requirement.figure));
    for (const Value& result : results) judge_result(requirement, result, judgement);
    return judgement;
}

std::string in_words(const Requirement& requirement) {
    const Value selected = Value::table({{"model", requirement.model},
                                         {"perturbation", requirement.perturbation},
                                         {"strength", requirement.strength},
                                         {"optimizer", requirement.optimizer}});
    std::vector<std::string> limits;
    if (requirement.min) limits.push_back(fmt::format("at least {}", *requirement.min));
    if (requirement.max) limits.push_back(fmt::format("at most {}", *requirement.max));
    return fmt::format("{}{} is {}", requirement.figure, name_of(selected, requirement.source),
                       fmt::join(limits, " and "));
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
    params.add("model", &Requirement::model, "Only the results of this model, in a comparison");
}

std::vector<std::string> missed_requirements(const std::vector<Requirement>& requirements, const Value& summary) {
    std::vector<std::string> misses;
    for (const Requirement& requirement : requirements)
        std::ranges::move(judge(requirement, summary).misses, std::back_inserter(misses));
    return misses;
}

Value judge_requirements(const std::vector<Requirement>& requirements, const Value& summary) {
    Value gates = Value::list();
    for (const Requirement& requirement : requirements) {
        const Judgement judgement = judge(requirement, summary);
        gates.push(Value::table({{"requirement", in_words(requirement)},
                                 {"passed", judgement.misses.empty()},
                                 {"values", judgement.values},
                                 {"misses", judgement.misses}}));
    }
    return gates;
}

} // namespace fovea::kernel
