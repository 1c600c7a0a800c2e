// `fovea list`, `describe`, `init`, `schema` and `reference`. They read manifests only, so they answer at once.
#include "kernel/core/config/spelling.hpp"
#include "kernel/core/io/files.hpp"
#include "kernel/core/io/json.hpp"
#include "kernel/core/plugins/library.hpp"
#include "kernel/tools/cli/commands.hpp"
#include "kernel/tools/cli/text_table.hpp"
#include "kernel/tools/declarations/parameters.hpp"
#include "kernel/tools/declarations/reference.hpp"
#include "kernel/tools/declarations/schemas.hpp"
#include "kernel/tools/declarations/starter.hpp"

#include <fmt/ranges.h>

#include <algorithm>
#include <fcntl.h>
#include <iostream>

namespace fovea::kernel {
namespace {

using Rows = std::vector<std::vector<std::string>>;

void add_rows(Rows& rows, const Value& parameter, const std::string& prefix) {
    const std::string name = prefix + parameter["name"].text();
    std::vector<std::string> facts;
    if (is_required(parameter)) facts.emplace_back("required");
    if (const std::string allowed = allowed_text(parameter); !allowed.empty()) facts.push_back(allowed);
    if (const std::string fallback = default_text(parameter); !fallback.empty()) facts.push_back("default " + fallback);
    const std::string help = parameter["help"].value_or("");
    rows.push_back(
        {name, type_text(parameter), facts.empty() ? help : fmt::format("{} ({})", help, fmt::join(facts, "; "))});
    for (const Value& inner : item_of(parameter)["parameters"].items()) add_rows(rows, inner, name + '.');
}

std::string description(const Entry& entry) {
    const Value& manifest = entry.manifest;
    std::string text = fmt::format("{} \"{}\" {}\n{}\n", entry.kind, entry.name, manifest["version"].value_or(""),
                                   manifest["about"].value_or(""));
    if (manifest.has("files"))
        text += fmt::format("Reads {}\n", fmt::join(manifest["files"].as<std::vector<std::string>>(), " "));
    Rows own;
    Rows top_level;
    Rows shared;
    for (const Value& parameter : manifest["parameters"].items()) {
        if (is_top_level(parameter)) add_rows(top_level, parameter, "  ");
        else add_rows(parameter.has("shared") ? shared : own, parameter, "  ");
    }
    if (!own.empty()) text += "\nParameters:\n" + align(own);
    if (!top_level.empty()) text += "\nAt the top of the config:\n" + align(top_level);
    if (!shared.empty()) text += fmt::format("\nAs for every {}:\n{}", entry.kind, align(shared));
    if (manifest.has("figures"))
        text += fmt::format("\nFigures: {}\n", fmt::join(manifest["figures"].as<std::vector<std::string>>(), ", "));
    if (const std::string advice = how_to_get(entry.library); !advice.empty())
        return text + fmt::format("\nNot installed: {}\n", advice);
    return text + fmt::format("\nLibrary: {}\n", entry.library.string());
}

Value json_of(const Entry& entry) {
    return Value(entry.manifest).set("library", entry.library.string());
}

int list_command(const Arguments& arguments, const Catalogue& catalogue, Console& /*console*/) {
    const std::string kind = arguments.words.empty() ? "" : arguments.words.front();
    const std::vector<std::string> kinds = catalogue.kinds();
    if (!kind.empty() && std::ranges::find(kinds, kind) == kinds.end())
        throw InputError(fmt::format("there is no kind of plugin \"{}\"\n{}the kinds are: {}", kind,
                                     suggestion(kind, kinds), fmt::join(kinds, ", ")));
    Rows rows;
    Value listed = Value::list();
    for (const Entry& entry : catalogue.entries()) {
        if (!kind.empty() && entry.kind != kind) continue;
        std::string about = entry.manifest["about"].value_or("");
        if (catalogue.default_of(entry.kind) == &entry) about += " (default)";
        if (!how_to_get(entry.library).empty()) about += " (not installed)";
        rows.push_back({entry.kind, entry.name, about});
        listed.push(json_of(entry));
    }
    std::cout << (arguments.json ? write_json(listed, 2) + '\n' : align(rows));
    return exit_status::done;
}

int describe_command(const Arguments& arguments, const Catalogue& catalogue, Console& /*console*/) {
    const std::string& wanted = arguments.words.front();
    std::vector<std::string> known;
    std::vector<const Entry*> found;
    for (const Entry& entry : catalogue.entries()) {
        known.push_back(wanted.find('/') == std::string::npos ? entry.name : entry.kind + '/' + entry.name);
        if (known.back() == wanted) found.push_back(&entry);
    }
    if (found.empty())
        throw InputError(
            fmt::format("there is no plugin \"{}\"\n{}`fovea list` shows them all", wanted, suggestion(wanted, known)));
    if (found.size() > 1 && arguments.json)
        throw InputError(fmt::format("several plugins are called \"{0}\"\nsay which, such as {1}/{0} or {2}/{0}",
                                     wanted, found[0]->kind, found[1]->kind));
    for (const Entry* entry : found)
        std::cout << (entry == found.front() ? "" : "\n")
                  << (arguments.json ? write_json(json_of(*entry), 2) + '\n' : description(*entry));
    return exit_status::done;
}

int init_command(const Arguments& arguments, const Catalogue& catalogue, Console& /*console*/) {
    const std::vector<std::string> tasks = catalogue.names("task");
    if (arguments.words.empty())
        throw InputError(fmt::format("usage: fovea init TASK\nthe tasks are: {}", fmt::join(tasks, ", ")));
    const std::string& name = arguments.words.front();
    const Entry* task = catalogue.find("task", name);
    if (task == nullptr)
        throw InputError(fmt::format("there is no task \"{}\"\n{}the tasks are: {}", name, suggestion(name, tasks),
                                     fmt::join(tasks, ", ")));
    const std::string file = name + ".toml";
    if (exists(std::filesystem::symlink_status(file)))
        throw InputError(fmt::format("{} exists already\nmove it away, or run this in another folder", file));

    const Starter starter = starter_config(catalogue, *task);
    File(file, O_WRONLY | O_CREAT | O_EXCL).write(starter.text);
    std::cout << "Wrote " << file << ". "
              << (starter.blanks.empty() ? "Remove the # before the keys that you need.\n" : "Fill in:\n");
    for (const auto& [line, key] : starter.blanks) std::cout << fmt::format("  line {}: {}\n", line, key);
    std::cout << fmt::format("Then `fovea check {0}` tests it, and `fovea run {0}` runs it.\n", file);
    return exit_status::done;
}

template <Value (*Schema)(const Catalogue&)>
int schema_command(const Arguments& /*arguments*/, const Catalogue& catalogue, Console& /*console*/) {
    std::cout << write_json(Schema(catalogue), 1) << '\n';
    return exit_status::done;
}

int reference_command(const Arguments& /*arguments*/, const Catalogue& catalogue, Console& /*console*/) {
    std::cout << reference_page(catalogue);
    return exit_status::done;
}

} // namespace

std::vector<Command> catalogue_commands() {
    return {{"init", "TASK", "Write TASK.toml, a commented config to start from", {}, 0, 1, init_command},
            {"list", "[KIND]", "List the plugins", {"json"}, 0, 1, list_command},
            {"describe", "[KIND/]NAME", "Show a plugin's parameters", {"json"}, 1, 1, describe_command},
            {"reference", "", "Print every plugin's parameters as Markdown", {}, 0, 0, reference_command},
            {"schema config", "", "Print the JSON Schema of configs", {}, 0, 0, schema_command<config_schema>},
            {"schema summary", "", "Print the JSON Schema of summary.json", {}, 0, 0, schema_command<summary_schema>}};
}

} // namespace fovea::kernel
