#include "kernel/core/run/gates.hpp"

#include "kernel/core/config/spelling.hpp"
#include "kernel/core/config/toml.hpp"
#include "kernel/core/store/directory.hpp"

#include <fmt/ranges.h>

#include <algorithm>
#include <cmath>

namespace fovea::kernel {
namespace {

bool is_given(const Value& value) {
    return value.is_number() ? std::isfinite(value.number()) : value.is_text() && value != "";
}

/// The second of two results that are both called "a" becomes "a#2", and a gate on "a" must not miss it.
bool selects(const Requirement& requirement, const Value& result) {
    return std::ranges::all_of(result_keys, [&](const ResultKey& key) {
        const Value& wanted = requirement.table[key.name];
        const Value& own = result[key.name];
        if (!is_given(wanted) || key.within != nullptr) return true;
        if (wanted.is_number()) return own.is_number() && std::abs(own.number() - wanted.number()) < 1e-9;
        return own == wanted || (own.is_text() && own.text().starts_with(wanted.text() + '#'));
    });
}

std::string name_of(const Value& result, const Requirement& requirement) {
    std::string name;
    for (const ResultKey& key : result_keys)
        if (const Value& value = (key.within != nullptr ? requirement.table : result)[key.name]; is_given(value))
            name += key.lead + (value.is_text() ? value.text() : fmt::to_string(value.number()));
    return name;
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

struct GateCheck {
    std::vector<double> values;
    std::vector<std::string> misses;
};

void judge_result(const Requirement& requirement, const Value& result, GateCheck& check) {
    Value figures = result;
    std::string reason;
    for (const ResultKey& key : result_keys) {
        if (key.within == nullptr || !is_given(requirement.table[key.name])) continue;
        figures = Value(figures[key.within][requirement.table[key.name].text()]);
        if (figures.is_null()) reason = fmt::format(": no image has that {}", key.name);
    }
    const std::string where = name_of(result, requirement);
    const Found found = figures_in(figures, requirement.figure);
    if (found.empty() && reason.empty())
        reason = '\n' + suggestion(requirement.figure, figures.keys()) + "summary.json shows the figures";
    if (found.empty()) check.misses.push_back(requirement.figure + where + " is undefined" + reason);
    for (const auto& [name, figure] : found) {
        const auto miss = [&, subject = name + where](const std::string& how) {
            check.misses.push_back(fmt::format("{} is {}", subject, how));
        };
        // Of a list such as `warnings` the length counts. That of an interval would always be 2.
        const bool counted = figure.is_list() && std::ranges::all_of(figure.items(), [](const Value& item) {
                                 return item.is_text() || item.is_table();
                             });
        double value = figure.is_number() ? figure.number() : undefined;
        if (counted) value = static_cast<double>(figure.size());
        check.values.push_back(value);
        if (figure.is_list() && !counted) miss(fmt::format("a list\nname one of its items, as in {}.0", name));
        else if (!std::isfinite(value)) miss("undefined");
        else if (requirement.min && value < *requirement.min)
            miss(fmt::format("{:.4g}, below the required {}", value, *requirement.min));
        else if (requirement.max && value > *requirement.max)
            miss(fmt::format("{:.4g}, above the allowed {}", value, *requirement.max));
    }
}

GateCheck judge(const Requirement& requirement, const Value& summary) {
    std::vector<Value> results = summary["results"].items();
    const auto in_result = [&](const Value& result) { return !figures_in(result, requirement.figure).empty(); };
    if (results.empty() || (in_result(summary) && std::ranges::none_of(results, in_result))) results = {summary};
    std::erase_if(results, [&](const Value& result) { return !selects(requirement, result); });
    GateCheck check;
    if (results.empty())
        check.misses.push_back(fmt::format("the [[require]] on {} selects no result", requirement.figure));
    for (const Value& result : results) judge_result(requirement, result, check);
    return check;
}

std::string in_words(const Requirement& requirement) {
    std::vector<std::string> limits;
    if (requirement.min) limits.push_back(fmt::format("at least {}", *requirement.min));
    if (requirement.max) limits.push_back(fmt::format("at most {}", *requirement.max));
    return fmt::format("{}{} is {}", requirement.figure, name_of(requirement.table, requirement),
                       fmt::join(limits, " and "));
}

/// The config's, and then those of the task's summary that it does not state already.
std::vector<Requirement> with_task_requirements(std::vector<Requirement> written, const Value& of_task) {
    for (const Value& table : of_task.items()) {
        const auto own = detail::option_from<Requirement>(table);
        if (std::ranges::count(written, in_words(own), in_words) == 0) written.push_back(own);
    }
    return written;
}

/// In a stored summary, the task's own gates follow those of the config that it then had.
Value gates_of(const GridRun& run, const std::filesystem::path& folder) {
    const Value summary = read_summary(folder);
    Value gates = judge_requirements(run.requirements, summary);
    if (!summary.has("gates")) return gates;
    const std::size_t written = read_toml(folder / "config.toml").plain()["require"].size();
    for (std::size_t i = written; i < summary["gates"].size(); ++i) gates.push(summary["gates"].at(i));
    return gates;
}

} // namespace

Value judge_requirements(const std::vector<Requirement>& requirements, const Value& summary) {
    Value gates = Value::list();
    for (const Requirement& requirement : requirements) {
        const GateCheck check = judge(requirement, summary);
        gates.push(Value::table({{"requirement", in_words(requirement)},
                                 {"passed", check.misses.empty()},
                                 {"values", check.values},
                                 {"misses", check.misses}}));
    }
    return gates;
}

Value judge_run(const Config& config, const std::filesystem::path& folder, const Value& summary, const Value& of_task) {
    Value gates = judge_requirements(with_task_requirements(config.requirements, of_task), summary);
    for (const GridRun& run : config.grid)
        for (const Value own = gates_of(run, folder / run.folder); Value gate : own.items()) {
            auto misses = gate["misses"].as<std::vector<std::string>>();
            for (std::string& miss : misses) miss.insert(0, run.folder + ": ");
            gates.push(gate.set("requirement", run.folder + ": " + gate["requirement"].text()).set("misses", misses));
        }
    return gates;
}

std::vector<std::string> misses_of(const Value& gates) {
    std::vector<std::string> misses;
    for (const Value& gate : gates.items())
        std::ranges::transform(gate["misses"].items(), std::back_inserter(misses), &Value::text);
    return misses;
}

} // namespace fovea::kernel
