#pragma once

#include "kernel/core/config/node.hpp"

namespace fovea::kernel {

inline constexpr std::size_t largest_config = 1U << 20U; ///< bytes
inline constexpr std::size_t deepest_config = 32;        ///< levels

Node read_toml(const std::filesystem::path& file);

/// The TOML value that `text` spells, if it spells one.
std::optional<Node> parse_toml_value(const std::string& text, const Origin& origin);

/// A table as a document, in the order of its keys. It reads back as the same value.
std::string write_toml(const Value& table);

/// Any value, on one line.
std::string inline_toml(const Value& value);

} // namespace fovea::kernel
