#include "kernel/core/io/json.hpp"

#include "kernel/core/io/files.hpp"

#include <fovea/adapters/json.hpp>
#include <fovea/record.hpp>

namespace fovea::kernel {

Value parse_json(std::string_view text, const std::string& origin) {
    return adapters::parse_json(text, origin);
}

std::string write_json(const Value& value, int indent) {
    return adapters::write_json(value, indent);
}

Value read_stored(const std::filesystem::path& file, int newest) {
    Value stored = parse_json(read_file(file), file.string());
    refuse_newer_format(stored, newest, file.string());
    return stored;
}

} // namespace fovea::kernel
