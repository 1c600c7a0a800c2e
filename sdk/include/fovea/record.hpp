// A struct that is stored, or sent across the ABI, lists its fields once:
//
//   struct Audit {
//       int samples = 0;
//       bool overturned = false;
//
//       FOVEA_RECORD(Audit, samples, overturned)
//   };
//
// It then converts to a table, and `value.as<Audit>()` reads it back. A field that the table lacks keeps its default,
// so a record may grow; a floating-point one reads as `undefined`, which JSON stores as null. A field may be anything
// that `Value::as` reads, or an enum for which `names_of(Enum)` gives an array of names.
#pragma once

#include <fovea/value.hpp>

namespace fovea {

/// Within FOVEA_RECORD: a field whose key is not its name. With an empty key, a record's fields join its owner's.
template <class T> T& stored_as(const char* /*key*/, T& field) {
    return field; // NOLINT(bugprone-return-const-ref-from-parameter): it is a member, never a temporary
}

/// Throws an InputError that names `what` if the `format` of something stored is above `newest`.
inline void refuse_newer_format(const Value& stored, int newest, const std::string& what) {
    if (stored["format"].is_number() && stored["format"].number() > newest)
        throw InputError(what + " has format " + std::to_string(static_cast<long>(stored["format"].number())) +
                         ", which a newer Fovea wrote\nupgrade Fovea to open it");
}

namespace detail {

/// Takes the first key off the text of FOVEA_RECORD's arguments.
inline std::string_view next_key(std::string_view& keys) {
    keys.remove_prefix(keys.find_first_not_of(", "));
    const bool renamed = keys.find('(') < keys.find(',');
    const std::string_view field = keys.substr(0, renamed ? keys.find(')') + 1 : keys.find(','));
    keys.remove_prefix(field.size());
    const std::size_t quote = field.find('"');
    return renamed ? field.substr(quote + 1, field.rfind('"') - quote - 1) : field;
}

template <class T> void write_field(Value& table, std::string_view key, const T& field) {
    if constexpr (std::is_enum_v<T>) table.set(key, names_of(field).at(static_cast<std::size_t>(field)));
    else if (Value value(field); key.empty()) table.update(value);
    else if (!value.is_null()) table.set(key, std::move(value));
}

template <class T> void read_field(const Value& table, std::string_view key, T& field) {
    const Value& value = key.empty() ? table : table[key];
    if (value.is_null() && !std::is_floating_point_v<T>) return;
    if constexpr (std::is_enum_v<T>) {
        const auto names = names_of(field);
        std::size_t place = 0;
        while (place < names.size() && names[place] != value.text()) ++place;
        if (place == names.size()) throw Error("there is no " + std::string(key) + " \"" + value.text() + '"');
        field = static_cast<T>(place);
    } else {
        field = value.as<T>();
    }
}

template <class... Fields> Value write_fields(std::string_view keys, const Fields&... fields) {
    Value table = Value::table();
    (write_field(table, next_key(keys), fields), ...);
    return table;
}

template <class... Fields> void read_fields(const Value& table, std::string_view keys, Fields&... fields) {
    (read_field(table, next_key(keys), fields), ...);
}

} // namespace detail
} // namespace fovea

#define FOVEA_RECORD(Struct, ...)                                                                                      \
    ::fovea::Value to_value() const {                                                                                  \
        return ::fovea::detail::write_fields(#__VA_ARGS__, __VA_ARGS__);                                               \
    }                                                                                                                  \
    void read_fields(const ::fovea::Value& fovea_table) {                                                              \
        ::fovea::detail::read_fields(fovea_table, #__VA_ARGS__, __VA_ARGS__);                                          \
    }                                                                                                                  \
    static Struct from_value(const ::fovea::Value& fovea_table) {                                                      \
        Struct fovea_record{};                                                                                         \
        fovea_record.read_fields(fovea_table);                                                                         \
        return fovea_record;                                                                                           \
    }
