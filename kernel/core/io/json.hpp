#pragma once

#include <fovea/value.hpp>

#include <filesystem>

namespace fovea::kernel {

/// The SDK's JSON adapter, compiled once.
Value parse_json(std::string_view text, const std::string& origin);
std::string write_json(const Value& value, int indent = -1);

/// A JSON file that Fovea stored. Throws an InputError if its `format` is newer than `newest`.
Value read_stored(const std::filesystem::path& file, int newest);

} // namespace fovea::kernel
