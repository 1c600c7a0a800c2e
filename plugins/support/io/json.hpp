#pragma once

#include <fovea/value.hpp>

namespace fovea::files {

/// The SDK's JSON adapter, compiled once.
Value parse_json(std::string_view text, const std::string& origin);
std::string write_json(const Value& value, int indent = -1);

} // namespace fovea::files
