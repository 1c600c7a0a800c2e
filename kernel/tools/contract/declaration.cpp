#include "kernel/tools/contract/declaration.hpp"

#include "kernel/core/config/config.hpp"
#include "kernel/core/config/scalars.hpp"
#include "kernel/core/io/files.hpp"
#include "kernel/core/io/json.hpp"
#include "kernel/core/plugins/library.hpp"
#include "kernel/tools/contract/subject.hpp"

#include <algorithm>
#include <set>

namespace fovea::kernel::contract {
namespace {

void expect_valid_parameters(const Value& parameters);

void expect_types(const Value& table, const std::vector<const char*>& keys, std::int32_t type, const char* wanted) {
    for (const char* key : keys) expect(!table.has(key) || table[key].type() == type, "`{}` is not {}", key, wanted);
}

void expect_texts(const Value& table, const char* key) {
    expect(!table.has(key) || (table[key].is_list() && std::ranges::all_of(table[key].items(), &Value::is_text)),
           "`{}` is not a list of text", key);
}

/// `fallback` is the default, or an item of it, and may be null.
void expect_valid_type(const Value& type, const Value& parameter, const Value& fallback) {
    const std::set<std::string> scalars{"boolean", "integer", "number", "text", "path", "range", "any"};
    const std::string form = type["type"].is_text() ? type["type"].text() : "";
    if (form == "list" || form == "map") {
        expect_valid_type(type["of"], parameter, {});
        for (const Value& item : fallback.items()) expect_valid_type(type["of"], parameter, item);
    } else if (form == "table") {
        expect_valid_parameters(type["parameters"]);
    } else if (form == "plugin") {
        expect(type["kind"].is_text(), "it does not say which `kind` of plugin");
    } else {
        expect(scalars.contains(form), "there is no type \"{}\"", form);
        if (!fallback.is_null()) resolve_scalar(form, parameter, Node::of(fallback, {}), "its default");
    }
}

void expect_valid_parameters(const Value& parameters) {
    expect(parameters.is_null() || parameters.is_list(), "`parameters` is not a list");
    std::set<std::string> names;
    for (const Value& parameter : parameters.items()) {
        expect(parameter["name"].is_text(), "a parameter has no name");
        const std::string& name = parameter["name"].text();
        try {
            expect(!name.empty() && name != "type" && name.find_first_of(".=") == std::string::npos,
                   "a config or an override cannot give a key of this name");
            expect(names.insert(name).second, "it is declared twice");
            expect(parameter["help"].is_text() && parameter["help"] != "", "it has no line of `help`");
            expect_types(parameter, {"required", "top_level"}, FOVEA_BOOLEAN, "true or false");
            expect_texts(parameter, "choices");
            expect(!(parameter["min"].number() > parameter["max"].number()), "its `min` is above its `max`");
            expect_valid_type(parameter, parameter, parameter["default"]);
        } catch (const std::exception& error) {
            throw ContractViolation("parameter \"" + name + "\": " + error.what());
        }
    }
}

} // namespace

void expect_valid_declaration(const fovea_plugin& plugin) {
    const std::string_view name = plugin.name;
    expect(!name.empty() && name.find('/') == std::string_view::npos, "its name is empty, or has a slash");
    const Value declaration = ask("declare", plugin.declare);
    expect(declaration.is_table(), "`declare` replies no table");
    expect_types(declaration, {"about", "version"}, FOVEA_TEXT, "text");
    expect_types(declaration, {"default", "shardable"}, FOVEA_BOOLEAN, "true or false");
    expect_texts(declaration, "files");
    expect_texts(declaration, "figures");
    expect_valid_parameters(declaration["parameters"]);
    expect(write_json(declaration) == write_json(ask("declare", plugin.declare)), "it declares otherwise each time");
}

void expect_current_manifest(const fovea_plugin& plugin, const std::filesystem::path& library) {
    const std::filesystem::path path = manifest_path(library);
    const std::string mend = "`fovea-manifest " + library.string() + "` writes it";
    if (!std::filesystem::exists(path)) throw Skip("there is none, so every command loads the library; " + mend);
    const auto difference = first_difference(parse_json(read_file(path), path.string()),
                                             parse_json(write_json(manifest_of(plugin)), "the declaration"));
    expect(!difference, "it is stale: {}; {} again", difference.value_or(""), mend);
}

void expect_valid_scale(const Value& description) {
    expect_types(description, {"about"}, FOVEA_TEXT, "text");
    const Value& scale = description["scale"];
    expect(scale.is_null() || (scale.size() == 2 && scale.at(0).number() < scale.at(1).number()),
           "its `scale` is not a low and a higher number");
}

} // namespace fovea::kernel::contract
