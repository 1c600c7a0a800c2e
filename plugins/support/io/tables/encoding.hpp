#pragma once

#include <string>
#include <string_view>

namespace fovea::tables {

/// What stands for bytes that an encoding cannot hold.
inline constexpr std::string_view replacement_character = "\ufffd";

enum class BadBytes { refuse, replace };

/// That of the byte order mark, or else UTF-8.
std::string default_encoding(std::string_view bytes);

/// From an encoding that ICU knows, and without a byte order mark. A refusal is an InputError.
std::string to_utf8(std::string_view bytes, const std::string& encoding, const std::string& origin,
                    BadBytes bad_bytes = BadBytes::refuse);

} // namespace fovea::tables
