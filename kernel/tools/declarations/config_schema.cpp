// Alternatives are checked by if and then, so that an error names the key at fault. Taplo completes keys only through
// anyOf, and not at all beside allOf; so each is also offered in an anyOf that always holds.
#include "kernel/core/config/kernel_keys.hpp"
#include "kernel/core/plugins/choice.hpp"
#include "kernel/tools/declarations/parameters.hpp"
#include "kernel/tools/declarations/schemas.hpp"

#include <fovea/grid.hpp>

#include <algorithm>
#include <cctype>
#include <cmath>

namespace fovea::kernel {
namespace {

Value of_type(const Value& type) {
    return Value::table({{"type", type}});
}

Value needs(const char* key) {
    return Value::table({{"required", Value::list({key})}});
}

Value offered(std::vector<Value> schemas) {
    schemas.insert(schemas.begin(), true);
    return Value::table({{"anyOf", schemas}});
}

Value limited(const char* type, const Value& parameter) {
    Value schema = of_type(type);
    for (const auto& [from, to] : {std::pair{"min", "minimum"}, {"max", "maximum"}})
        if (std::abs(parameter[from].number()) < std::numeric_limits<int>::max()) schema.set(to, parameter[from]);
    return schema;
}

/// One value stands for a list of one.
Value checked_list(const Value& item, bool required) {
    Value schema = Value::table({{"items", item}, {"if", of_type("array")}, {"else", item}});
    return required ? schema.set("minItems", 1) : schema;
}

Value one_or_list(const Value& item, bool required) {
    return offered({item}).update(checked_list(item, required));
}

/// Checked, but not offered as dotted keys: for a plugin within a plugin they would have no end.
Value unoffered(const Value& table, const Value& parameter) {
    if (parameter["type"] != "list") return Value::table({{"if", true}, {"then", table}});
    return checked_list(table, is_required(parameter));
}

class Builder {
public:
    explicit Builder(const Catalogue& catalogue) : catalogue_(&catalogue) {}

    Value document() {
        Value top = table(KernelKeys::parameters());
        std::map<std::string, std::vector<Value>> variants;
        Value by_task = Value::list();
        for (const Entry& task : catalogue_->entries()) {
            if (task.kind != "task") continue;
            std::vector<Value> parameters = task.manifest["parameters"].items();
            std::erase_if(parameters, std::not_fn(is_top_level));
            const Value keys = table(parameters);
            for (const std::string& key : keys["properties"].keys())
                if (std::ranges::count(variants[key], keys["properties"][key]) == 0)
                    variants[key].push_back(keys["properties"][key]);
            const Value named = where("type", Value::table({{"const", task.name}}), {})["if"];
            by_task.push(where("task", named,
                               Value::table({{"properties", keys["properties"]}, {"required", keys["required"]}})));
        }
        // A section that only another task reads is allowed, and is not checked.
        Value properties = Value::table({{"task", kind("task", "")}}).update(top["properties"]);
        for (const auto& [key, schemas] : variants)
            if (!properties.has(key)) properties.set(key, offered(schemas));
        if (properties.has(grid_section)) properties.set(grid_section, grid());
        top.set("properties", properties).update(needs("task"));
        // A grid may give what a section lacks, so only `fovea check` can judge the sections beside one.
        const Value whole = needs("task").set("not", needs(grid_section));
        if (by_task.size() > 0) top.set("if", whole).set("then", Value::table({{"allOf", by_task}}));
        return Value::table({{"$schema", schema_dialect}, {"title", "A Fovea config"}})
            .update(top)
            .set("definitions", definitions_);
    }

private:
    /// A reference to the definition, which `make` gives the first time. It may refer to itself.
    Value define(std::string name, const std::function<Value()>& make) {
        std::ranges::replace_if(
            name, [](unsigned char c) { return std::isalnum(c) == 0 && c != '-' && c != '.'; }, '_');
        if (definitions_.try_emplace(name).second) definitions_[name] = make();
        return Value::table({{"$ref", "#/definitions/" + name}});
    }

    /// A dotted key without quotes is a table within it.
    Value grid() {
        return define(grid_section, [&] {
            const Value values =
                Value::table({{"if", of_type("array")}, {"then", Value::table({{"minItems", 1}})}, {"else", grid()}});
            return of_type("object")
                .set("description", "Dotted keys, each with a list of values; every combination is a run")
                .set("additionalProperties", values);
        });
    }

    Value value(const Value& type, const Value& parameter) {
        const std::string& form = type["type"].text();
        if (form == "plugin") return kind(type["kind"].text(), parameter["sweep"].value_or(""));
        if (form == "table") return table(type["parameters"]);
        if (form == "list") return one_or_list(value(type["of"], parameter), is_required(parameter));
        if (form == "map") return of_type("object").set("additionalProperties", value(type["of"], parameter));
        if (form == "number" || form == "integer") return limited(form.c_str(), parameter);
        if (form == "range")
            return limited("number", parameter)
                .update(of_type(Value::list({"number", "array"})))
                .update(Value::table({{"items", limited("number", parameter)}, {"minItems", 2}, {"maxItems", 2}}));
        if (parameter.has("choices")) return Value::table({{"enum", parameter["choices"]}});
        if (form == "text") return of_type(Value::list({"string", "integer"}));
        if (form == "path") return of_type("string").set("minLength", 1);
        return form == "boolean" ? of_type("boolean") : Value::table();
    }

    Value key(const Value& parameter) {
        const Value& item = item_of(parameter);
        const bool nested = item["type"] == "plugin" && !is_top_level(parameter);
        Value schema = nested ? unoffered(value(item, parameter), parameter) : value(parameter, parameter);
        if (schema.has("$ref")) return schema; // draft 7 ignores whatever stands beside it
        if (!default_text(parameter).empty()) schema.set("default", parameter["default"]);
        return Value::table({{"description", parameter["help"]}}).update(schema);
    }

    /// `owner` is the kind, if these are a plugin's parameters.
    Value table(const Value& parameters, const std::string& owner = {}) {
        Value properties = Value::table();
        Value required;
        const std::string shared = owner + ".shared.";
        for (const Value& parameter : parameters.items()) {
            const std::string& name = parameter["name"].text();
            const auto make = [&] { return key(parameter); };
            properties.set(name, parameter.has("shared") ? define(shared + name, make) : make());
            if (is_required(parameter)) required.push(name);
        }
        return Value::table(
            {{"type", "object"}, {"properties", properties}, {"required", required}, {"additionalProperties", false}});
    }

    Value plugin(const Entry& entry, const std::string& sweep) {
        const bool swept = find_parameter(entry.manifest["parameters"], sweep) != nullptr;
        return define(entry.kind + '.' + entry.name + (swept ? ".sweep." + sweep : ""), [&] {
            std::vector<Value> parameters = entry.manifest["parameters"].items();
            std::erase_if(parameters, is_top_level);
            Value schema = table(parameters, entry.kind);
            Value properties = schema["properties"];
            if (swept) properties.set(sweep, one_or_list(properties[sweep], true));
            const Value type = Value::table({{"const", entry.name}, {"description", entry.manifest["about"]}});
            return schema.set("properties", Value::table({{"type", type}}).update(properties));
        });
    }

    /// For a table without `type`.
    Value implied(const std::string& kind, const std::string& sweep) {
        const Entry* fallback = catalogue_->default_of(kind);
        Value otherwise = fallback == nullptr ? needs("type") : plugin(*fallback, sweep);
        Value readers;
        Value keys;
        for (const Entry* entry : readers_of(*catalogue_, kind)) {
            readers.push(plugin(*entry, sweep));
            for (const Value& parameter : entry->manifest["parameters"].items())
                keys.set(parameter["name"].text(), true);
        }
        if (readers.is_null()) return otherwise;
        const Value any = Value::table({{"properties", keys}, {"additionalProperties", false}, {"anyOf", readers}});
        return Value::table({{"if", needs("weights")}, {"then", any}, {"else", otherwise}});
    }

    Value kind(const std::string& name, const std::string& sweep) {
        return define(sweep.empty() ? name : name + ".sweep." + sweep, [&] {
            std::vector<Value> plugins;
            std::vector<Value> by_type;
            for (const Entry& entry : catalogue_->entries())
                if (entry.kind == name)
                    by_type.push_back(where("type", Value::table({{"const", entry.name}}),
                                            plugins.emplace_back(plugin(entry, sweep))));
            if (plugins.empty()) return Value(false);
            const Value type = Value::table({{"enum", catalogue_->names(name)}});
            const Value typed = Value::table({{"properties", Value::table({{"type", type}})}, {"allOf", by_type}});
            return of_type("object")
                .update(offered(plugins))
                .update(Value::table({{"if", needs("type")}, {"then", typed}, {"else", implied(name, sweep)}}));
        });
    }

    const Catalogue* catalogue_;
    std::map<std::string, Value> definitions_;
};

} // namespace

Value config_schema(const Catalogue& catalogue) {
    return Builder(catalogue).document();
}

} // namespace fovea::kernel
