// JSON Schemas, in draft 7, which is the newest that TOML editors read.
#pragma once

#include "kernel/core/plugins/catalogue.hpp"

namespace fovea::kernel {

inline constexpr const char* schema_dialect = "http://json-schema.org/draft-07/schema#";

/// It follows Resolver's rules, but for those that JSON Schema cannot state, such as the order of a range.
Value config_schema(const Catalogue& catalogue);

/// It allows keys that it does not know, since a later release or another plugin may add some.
Value summary_schema(const Catalogue& catalogue);

/// A schema that applies `then` to a table whose `key` meets `condition`.
inline Value where(const char* key, const Value& condition, const Value& then) {
    const Value holds =
        Value::table({{"required", Value::list({key})}, {"properties", Value::table({{key, condition}})}});
    return Value::table({{"if", holds}, {"then", then}});
}

} // namespace fovea::kernel
