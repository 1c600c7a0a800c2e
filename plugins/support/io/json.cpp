#include "io/json.hpp"

#include <fovea/adapters/json.hpp>

namespace fovea::files {

Value parse_json(std::string_view text, const std::string& origin) {
    return adapters::parse_json(text, origin);
}

std::string write_json(const Value& value, int indent) {
    return adapters::write_json(value, indent);
}

} // namespace fovea::files
