// Value to and from JSON text. Optional: it needs nlohmann_json, which the rest of the SDK does not.
#pragma once

#include <fovea/value.hpp>

#include <nlohmann/json.hpp>

namespace fovea::adapters {

using Json = nlohmann::ordered_json;

inline Value from_json(const Json& json) {
    if (json.is_boolean()) return json.get<bool>();
    if (json.is_number_integer()) return json.get<std::int64_t>();
    if (json.is_number()) return json.get<double>();
    if (json.is_string()) return json.get<std::string>();
    if (json.is_null()) return {};
    Value value = json.is_array() ? Value::list() : Value::table();
    for (auto item = json.begin(); item != json.end(); ++item) {
        if (json.is_array()) value.push(from_json(*item));
        else value.append(item.key(), from_json(*item));
    }
    return value;
}

inline Json to_json(const Value& value) {
    switch (value.type()) {
    case FOVEA_NULL: return nullptr;
    case FOVEA_BOOLEAN: return value.as<bool>();
    case FOVEA_INTEGER: return value.as<std::int64_t>();
    case FOVEA_NUMBER: return value.number();
    case FOVEA_TEXT: return value.text();
    default: break;
    }
    Json json = value.is_list() ? Json::array() : Json::object();
    for (std::size_t i = 0; i < value.size(); ++i) {
        if (value.is_list()) json.push_back(to_json(value.at(i)));
        else json[value.keys()[i]] = to_json(value.at(i));
    }
    return json;
}

/// Throws an InputError that starts with `origin`, the name of the file.
inline Value parse_json(std::string_view text, const std::string& origin) {
    constexpr int deepest = 64;
    const auto limit_depth = [&](int depth, Json::parse_event_t, Json&) {
        if (depth > deepest) throw InputError(origin + " is nested too deeply to be read as JSON");
        return true;
    };
    try {
        return from_json(Json::parse(text, limit_depth));
    } catch (const Json::exception& error) {
        const std::string cause = error.what();
        throw InputError(origin + " is not valid JSON:" + cause.substr(cause.find(']') + 1));
    }
}

/// On one line if `indent` is negative. NaN and infinity are written as null.
inline std::string write_json(const Value& value, int indent = -1) {
    return to_json(value).dump(indent, ' ', false, Json::error_handler_t::replace);
}

} // namespace fovea::adapters
