#include "kernel/core/config/resolver.hpp"

#include "kernel/core/config/scalars.hpp"
#include "kernel/core/config/spelling.hpp"
#include "kernel/core/plugins/choice.hpp"

#include <fmt/ranges.h>

#include <algorithm>

namespace fovea::kernel {
namespace {

/// The first key of `table` that is not declared, if any.
const std::string* unknown_key(const Value& parameters, const Node& table, bool typed) {
    const std::vector<std::string> known = names_of(parameters);
    for (const std::string& key : table.keys)
        if (std::ranges::find(known, key) == known.end() && !(typed && key == "type")) return &key;
    return nullptr;
}

/// The parameters, with the one called `name` turned into a list of itself.
Value as_sweep(const Value& parameters, const std::string& name) {
    Value swept = Value::list();
    for (Value parameter : parameters.items()) {
        if (parameter["name"] == name) parameter.set("of", parameter).set("type", "list").set("required", true);
        swept.push(std::move(parameter));
    }
    return swept;
}

} // namespace

std::vector<std::string> names_of(const Value& parameters) {
    std::vector<std::string> names;
    for (const Value& parameter : parameters.items()) names.push_back(parameter["name"].text());
    return names;
}

const Entry& Resolver::entry_for(std::string_view kind, const Node& table) const {
    if (!table.value.is_table()) throw mismatch(table, fmt::format("the {}", kind), "one table with a `type`");
    const std::vector<std::string> names = catalogue_->names(kind);
    if (const Node* type = table.find("type")) {
        const std::string name = resolve_scalar("text", {}, *type, "type").text();
        if (const Entry* entry = catalogue_->find(kind, name)) return *entry;
        throw type->origin.error(fmt::format(
            "there is no {} \"{}\"\n{}`fovea list {}` shows them all: {}\nfor a plugin of your own, add --plugin-dir",
            kind, name, suggestion(name, names), kind, fmt::join(names, ", ")));
    }
    const Node* weights = table.find("weights");
    if (weights != nullptr && !readers_of(*catalogue_, kind).empty()) return entry_for_weights(kind, table, *weights);
    if (const Entry* entry = catalogue_->default_of(kind)) return *entry;
    throw table.origin.error(fmt::format("the {} needs a `type`\nit is one of: {}", kind, fmt::join(names, ", ")));
}

const Entry& Resolver::entry_for_weights(std::string_view kind, const Node& table, const Node& weights) const {
    const std::string path = resolve_scalar("path", {}, weights, "weights").text();
    if (host_) {
        try {
            const Entry& entry = choose_by_weights(*catalogue_, *host_, kind, path);
            host_->note(fmt::format("chose {} \"{}\" for {}", kind, entry.name, path));
            return entry;
        } catch (const InputError& error) {
            throw weights.origin.error(error.what());
        }
    }
    std::vector<const Entry*> candidates = readers_of_name(*catalogue_, kind, path);
    if (candidates.empty()) candidates = readers_of(*catalogue_, kind);
    for (const Entry* entry : candidates)
        if (unknown_key(entry->manifest["parameters"], table, true) == nullptr) return *entry;
    return *candidates.front();
}

Value Resolver::plugin(const std::string& kind, const Node& table, const std::string& sweep) {
    const Entry& entry = entry_for(kind, table);
    Value parameters = entry.manifest["parameters"];
    const Node* swept = table.find(sweep);
    if (swept != nullptr && swept->value.is_list()) parameters = as_sweep(parameters, sweep);

    Value resolved = Value::table({{"type", entry.name}});
    resolved.update(this->table(parameters, table.without("type"), fmt::format("{} \"{}\"", kind, entry.name),
                                fmt::format("`fovea describe {}` lists them all", entry.name)));
    placements_.push_back({kind, resolved, table.origin});
    return resolved;
}

Value Resolver::table(const Value& parameters, const Node& table, const std::string& owner, const std::string& help) {
    if (!table.value.is_table()) throw mismatch(table, owner, "a table");
    if (const std::string* key = unknown_key(parameters, table, false)) {
        const std::vector<std::string> known = names_of(parameters);
        throw table.find(*key)->origin.error(
            fmt::format("{} has no parameter \"{}\"\n{}{}", owner, *key, suggestion(*key, known),
                        help.empty() ? fmt::format("it takes: {}", fmt::join(known, ", ")) : help));
    }

    Value resolved = Value::table();
    for (const Value& parameter : parameters.items()) {
        const std::string& name = parameter["name"].text();
        const Node* given = table.find(name);
        const bool absent = given == nullptr || (given->value.is_list() && given->items.empty());
        if (absent && parameter["required"].value_or(false))
            throw table.origin.error(fmt::format("{} needs \"{}\"{}\n{}", owner, name,
                                                 parameter.has("top_level") ? " at the top of the config" : "",
                                                 parameter["help"].value_or("")));
        if (given != nullptr) resolved.append(name, value(parameter, parameter, *given, owner));
        else if (parameter.has("default"))
            resolved.append(name, value(parameter, parameter, Node::of(parameter["default"], table.origin), owner));
    }
    return resolved;
}

Value Resolver::value(const Value& type, const Value& parameter, const Node& node, const std::string& owner) {
    const std::string& form = type["type"].text();
    const std::string& name = parameter["name"].text();
    const std::string subject = fmt::format("\"{}\" of {}", name, owner);
    if (form == "plugin") return plugin(type["kind"].text(), node, parameter["sweep"].value_or(""));
    if (form == "table") return table(type["parameters"], node, fmt::format("[{}]", name));
    if (form == "list") {
        if (!node.value.is_list()) return Value::list({value(type["of"], parameter, node, owner)});
        Value list = Value::list();
        for (const Node& item : node.items) list.push(value(type["of"], parameter, item, owner));
        return list;
    }
    if (form == "map") {
        if (!node.value.is_table()) throw mismatch(node, subject, "a table");
        Value map = Value::table();
        for (std::size_t i = 0; i < node.keys.size(); ++i)
            map.append(node.keys[i], value(type["of"], parameter, node.items[i], owner));
        return map;
    }
    return resolve_scalar(form, parameter, node, subject);
}

} // namespace fovea::kernel
