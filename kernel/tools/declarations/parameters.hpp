// Reads one declared parameter of a manifest, and puts it into words.
#pragma once

#include <fovea/value.hpp>

namespace fovea::kernel {

bool is_required(const Value& parameter);
bool is_top_level(const Value& parameter);

/// The type of a list's items; any other type is its own item.
const Value& item_of(const Value& type);

/// Null if none has that name.
const Value* find_parameter(const Value& parameters, std::string_view name);

/// "number", "list of text", or the kind of a nested plugin.
std::string type_text(const Value& type);

/// "verdict | budget" or "from 0 to 1"; empty if any value of the type will do.
std::string allowed_text(const Value& parameter);

/// In TOML; empty if there is none to show.
std::string default_text(const Value& parameter);

} // namespace fovea::kernel
