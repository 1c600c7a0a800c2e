#include "kernel/config/config.hpp"

#include "kernel/config/spelling.hpp"
#include "kernel/config/toml.hpp"

#include <fmt/ranges.h>

#include <algorithm>
#include <set>

namespace fovea::kernel {
namespace {

/// The keys that the kernel itself reads, whatever the task.
struct KernelKeys {
    std::int64_t seed = 0;
    std::string closing_note;
    Value reporter;
    std::vector<Requirement> require;

    static void declare(Params<KernelKeys>& params) {
        params.add("seed", &KernelKeys::seed, "Seed of every random choice").min(0);
        params.add("closing_note", &KernelKeys::closing_note, "Printed after the results");
        params.plugin("reporter", &KernelKeys::reporter, "reporter", "What renders the report");
        params.add("require", &KernelKeys::require, "Figures that the run must reach");
    }
};

std::set<std::string> top_level_keys(const Entry& task) {
    std::set<std::string> keys;
    for (const Value& parameter : task.manifest["parameters"].items())
        if (parameter["top_level"].value_or(false)) keys.insert(parameter["name"].text());
    return keys;
}

/// The kernel's keys, and those that any task reads from the top of a config.
std::vector<std::string> known_keys(const Catalogue& catalogue, const std::vector<std::string>& kernel_keys) {
    std::set<std::string> known(kernel_keys.begin(), kernel_keys.end());
    known.insert("task");
    for (const Entry& entry : catalogue.entries())
        if (entry.kind == "task") known.merge(top_level_keys(entry));
    return {known.begin(), known.end()};
}

void refuse_unknown_keys(const Node& written, const std::vector<std::string>& known) {
    for (const std::string& key : written.keys)
        if (std::ranges::find(known, key) == known.end())
            throw written.find(key)->origin.error(fmt::format("a config has no key \"{}\"\n{}its top level takes: {}",
                                                              key, suggestion(key, known), fmt::join(known, ", ")));
}

} // namespace

Config resolve_config(const Node& written, const Catalogue& catalogue, std::optional<Host> host) {
    const Params<KernelKeys> declared = detail::params_of<KernelKeys>();
    const Value parameters = declared.to_value()["parameters"];
    const std::vector<std::string> kernel_keys = names_of(parameters);
    refuse_unknown_keys(written, known_keys(catalogue, kernel_keys));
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

    KernelKeys keys = declared.read(kernel_table);
    for (const Requirement& requirement : keys.require)
        if (!requirement.min && !requirement.max)
            throw own.find("require")->origin.error("each [[require]] needs `min` or `max`");
    config.reporter = std::move(keys.reporter);
    config.requirements = std::move(keys.require);
    config.closing_note = std::move(keys.closing_note);
    config.placements = resolver.placements();

    Value task_section;
    Value top_level = Value::table();
    for (const std::string& key : config.task.keys())
        (task_keys.contains(key) ? top_level : task_section).set(key, config.task[key]);
    config.document = Value::table({{"task", task_section}}).update(top_level).update(kernel_table);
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
