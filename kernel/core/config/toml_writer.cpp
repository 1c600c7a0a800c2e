// Not toml++'s writer: that sorts the keys, which buries `type`, and prints 0.1 with seventeen digits.
#include "kernel/core/config/toml.hpp"

#include <fmt/ranges.h>

#include <algorithm>
#include <cctype>

namespace fovea::kernel {
namespace {

std::string quoted_text(const std::string& text) {
    std::string quoted = "\"";
    for (const char c : text) {
        if (c == '"' || c == '\\') quoted += {'\\', c};
        else if (c == '\n') quoted += "\\n";
        else if (std::iscntrl(static_cast<unsigned char>(c)) != 0) quoted += fmt::format("\\u{:04x}", int{c});
        else quoted += c;
    }
    return quoted + '"';
}

std::string key_text(const std::string& key) {
    const auto bare = [](unsigned char c) { return std::isalnum(c) != 0 || c == '_' || c == '-'; };
    return !key.empty() && std::ranges::all_of(key, bare) ? key : quoted_text(key);
}

std::string assignment(const Value& table, std::size_t index) {
    return key_text(table.keys()[index]) + " = " + inline_toml(table.at(index));
}

bool is_section(const Value& value) {
    return value.is_table() || (value.size() > 0 && std::ranges::all_of(value.items(), &Value::is_table));
}

std::string section(const std::string& header, const Value& table) {
    std::string text = '\n' + header + '\n';
    for (std::size_t i = 0; i < table.size(); ++i) text += assignment(table, i) + '\n';
    return text;
}

} // namespace

std::string inline_toml(const Value& value) {
    if (value.is_text()) return quoted_text(value.text());
    if (value.type() == FOVEA_BOOLEAN) return value.as<bool>() ? "true" : "false";
    if (value.type() == FOVEA_INTEGER) return std::to_string(value.as<std::int64_t>());
    if (value.type() == FOVEA_NUMBER) {
        const std::string digits = fmt::format("{}", value.number());
        return digits.find_first_of(".en") == std::string::npos ? digits + ".0" : digits;
    }
    std::vector<std::string> parts(value.size());
    for (std::size_t i = 0; i < value.size(); ++i)
        parts[i] = value.is_list() ? inline_toml(value.at(i)) : assignment(value, i);
    if (value.is_list()) return fmt::format("[{}]", fmt::join(parts, ", "));
    return parts.empty() ? "{}" : fmt::format("{{ {} }}", fmt::join(parts, ", "));
}

std::string write_toml(const Value& table) {
    std::string keys;
    std::string sections;
    for (std::size_t i = 0; i < table.size(); ++i) {
        const Value& value = table.at(i);
        const std::string key = key_text(table.keys()[i]);
        if (!is_section(value)) keys += assignment(table, i) + '\n';
        else if (value.is_list())
            for (const Value& item : value.items()) sections += section("[[" + key + "]]", item);
        else if (value.size() > 0) sections += section('[' + key + ']', value);
    }
    return keys + sections;
}

} // namespace fovea::kernel
