#include "kernel/tools/declarations/parameters.hpp"

#include "kernel/core/config/scalars.hpp"
#include "kernel/core/config/toml.hpp"

#include <fmt/ranges.h>

namespace fovea::kernel {

bool is_required(const Value& parameter) {
    return parameter["required"].value_or(false);
}

bool is_top_level(const Value& parameter) {
    return parameter["top_level"].value_or(false);
}

const Value& item_of(const Value& type) {
    return type["type"] == "list" ? type["of"] : type;
}

const Value* find_parameter(const Value& parameters, std::string_view name) {
    for (const Value& parameter : parameters.items())
        if (parameter["name"] == name) return &parameter;
    return nullptr;
}

std::string type_text(const Value& type) {
    const std::string& form = type["type"].text();
    if (form == "plugin") return type["kind"].text();
    return type.has("of") ? fmt::format("{} of {}", form, type_text(type["of"])) : form;
}

std::string allowed_text(const Value& parameter) {
    if (!parameter.has("choices")) return limits_of(parameter);
    return fmt::to_string(fmt::join(parameter["choices"].as<std::vector<std::string>>(), " | "));
}

std::string default_text(const Value& parameter) {
    const Value& fallback = parameter["default"];
    return fallback.is_null() || fallback == Value::table() ? "" : inline_toml(fallback);
}

} // namespace fovea::kernel
