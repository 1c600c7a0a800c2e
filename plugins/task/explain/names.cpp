#include "names.hpp"

#include "tasks/pipeline/names.hpp"

#include <fmt/format.h>

namespace fovea::explain {
namespace {

std::string word_for(const Value& value) {
    if (value.is_text()) return value.text();
    if (value.is_number()) return fmt::format("{:g}", value.number());
    if (value.type() == FOVEA_BOOLEAN) return value.as<bool>() ? "true" : "false";
    std::string words;
    for (const Value& item : value.items()) words += (words.empty() ? "" : "-") + word_for(item);
    return words;
}

std::string name_of(const Value& table, const std::vector<Value>& tables) {
    if (table.has("name")) return table["name"].text();
    std::string name = table["type"].text();
    for (const std::string& key : table.keys()) {
        const auto differs = [&](const Value& other) {
            return !other.has("name") && other["type"] == table["type"] && other[key] != table[key];
        };
        if (std::ranges::any_of(tables, differs)) name += '-' + word_for(table[key]);
    }
    return name;
}

} // namespace

std::vector<std::string> names_of(const std::vector<Value>& tables) {
    std::vector<std::string> names;
    for (const Value& table : tables) {
        const std::string name = name_of(table, tables);
        if (pipeline::find_name(names, name) || name.empty() || name.starts_with('.') ||
            name.find('/') != std::string::npos)
            throw InputError(fmt::format("the explainer's name \"{}\" cannot name a folder of its own\n"
                                         "give each explainer a different `name`, without slashes",
                                         name));
        names.push_back(name);
    }
    return names;
}

} // namespace fovea::explain
