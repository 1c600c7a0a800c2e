#include "kernel/core/config/config.hpp"

#include "kernel/core/config/grid.hpp"
#include "kernel/core/config/kernel_keys.hpp"
#include "kernel/core/config/spelling.hpp"
#include "kernel/core/config/toml.hpp"

#include <fmt/ranges.h>

#include <algorithm>
#include <set>

namespace fovea::kernel {
namespace {

void refuse_unknown_keys(const Node& written, const std::vector<std::string>& known) {
    for (const std::string& key : written.keys)
        if (std::ranges::find(known, key) == known.end())
            throw written.find(key)->origin.error(fmt::format("a config has no key \"{}\"\n{}its top level takes: {}",
                                                              key, suggestion(key, known), fmt::join(known, ", ")));
}

/// A task that declares no figures may have any.
void refuse_unknown_figure(const std::string& figure, const Entry& task, const Origin& origin) {
    if (!task.manifest.has("figures")) return;
    auto known = task.manifest["figures"].as<std::vector<std::string>>();
    for (const char* kernels_own : {"timing", "warnings"})
        if (std::ranges::find(known, kernels_own) == known.end()) known.emplace_back(kernels_own);
    const std::string first = figure.substr(0, figure.find('.'));
    if (std::ranges::any_of(known, [&](const std::string& name) { return name == first || name == figure; })) return;
    throw origin.error(fmt::format("task \"{}\" has no figure \"{}\"\n{}a [[require]] can name: {}", task.name, first,
                                   suggestion(first, known), fmt::join(known, ", ")));
}

void check_gates(const std::vector<Requirement>& gates, const Node& written, const Entry& task) {
    for (std::size_t i = 0; i < gates.size(); ++i) {
        const Node& gate = written.value.is_list() ? written.items[i] : written;
        if (!gates[i].min && !gates[i].max) throw gate.origin.error("each [[require]] needs `min` or `max`");
        refuse_unknown_figure(gates[i].figure, task, gate.find("figure")->origin);
    }
}

} // namespace

std::set<std::string> top_level_keys(const Entry& task) {
    std::set<std::string> keys;
    for (const Value& parameter : task.manifest["parameters"].items())
        if (parameter["top_level"].value_or(false)) keys.insert(parameter["name"].text());
    return keys;
}

std::vector<std::string> known_keys(const Catalogue& catalogue) {
    const std::vector<std::string> kernel_keys = names_of(KernelKeys::parameters());
    std::set<std::string> known(kernel_keys.begin(), kernel_keys.end());
    known.insert("task");
    for (const Entry& entry : catalogue.entries())
        if (entry.kind == "task") known.merge(top_level_keys(entry));
    return {known.begin(), known.end()};
}

Config resolve_config(const Node& written, const Catalogue& catalogue, std::optional<Host> host) {
    if (const Entry* task = grid_task(written, catalogue)) return resolve_grid(written, *task, catalogue, host);
    const Value parameters = KernelKeys::parameters();
    const std::vector<std::string> kernel_keys = names_of(parameters);
    refuse_unknown_keys(written, known_keys(catalogue));
    if (written.find("task") == nullptr)
        throw written.origin.error(fmt::format("the config needs a [task] with a `type`\nit is one of: {}",
                                               fmt::join(catalogue.names("task"), ", ")));

    Resolver resolver(catalogue, host);
    Node task = *written.find("task");
    const Entry& entry = resolver.entry_for("task", task);
    const std::set<std::string> task_keys = top_level_keys(entry);
    for (const std::string& key : task_keys)
        if (const Node* misplaced = task.find(key))
            throw misplaced->origin.error(fmt::format("\"{}\" belongs at the top of the config, not in [task]", key));

    Config config;
    Node own{Value::table(), written.origin};
    if (catalogue.default_of("reporter") != nullptr) own.set("reporter", {Value::table(), written.origin});
    for (const std::string& key : written.keys) {
        const Node& node = *written.find(key);
        if (task_keys.contains(key)) task.set(key, node);
        if (std::ranges::find(kernel_keys, key) != kernel_keys.end()) own.set(key, node);
        else if (key != "task" && !task_keys.contains(key))
            config.unused.push_back(
                fmt::format("{}: task \"{}\" does not use [{}]", node.origin.place, entry.name, key));
    }
    const Value kernel_table = resolver.table(parameters, own, "the config");
    config.task = resolver.plugin("task", task);

    KernelKeys keys = detail::params_of<KernelKeys>().read(kernel_table);
    if (const Node* gates = own.find("require")) check_gates(keys.require, *gates, entry);
    config.reporter = std::move(keys.reporter);
    config.requirements = std::move(keys.require);
    config.closing_note = std::move(keys.closing_note);
    config.placements = resolver.placements();

    Value task_section;
    Value top_level = Value::table();
    for (const std::string& key : config.task.keys())
        (task_keys.contains(key) ? top_level : task_section).set(key, config.task[key]);
    config.document = Value::table({{"task", task_section}}).update(top_level).update(kernel_table);
    expand_variants(config, written, catalogue, host);
    return config;
}

std::optional<std::string> first_difference(const Value& before, const Value& now, const std::string& key) {
    if (before == now) return std::nullopt;
    const std::string prefix = key.empty() ? "" : key + '.';
    if (before.is_table() && now.is_table()) {
        for (const Value* side : {&before, &now})
            for (const std::string& name : side->keys())
                if (auto difference = first_difference(before[name], now[name], prefix + name)) return difference;
        return std::nullopt;
    }
    if (before.is_list() && now.is_list() && before.size() == now.size()) {
        for (std::size_t i = 0; i < now.size(); ++i)
            if (auto difference = first_difference(before.at(i), now.at(i), prefix + std::to_string(i)))
                return difference;
        return std::nullopt;
    }
    const auto show = [](const Value& value) { return value.is_null() ? "not set" : inline_toml(value); };
    return fmt::format("{} was {:.200} and is now {:.200}", key, show(before), show(now));
}

} // namespace fovea::kernel
