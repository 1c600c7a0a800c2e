#pragma once

#include <string>
#include <string_view>

namespace fovea::tables {

inline constexpr std::string_view assumed_code_page = "windows-1252";

/// The encoding of a file for which the user names none: Unicode if it is, and else the assumed code page.
std::string default_encoding(std::string_view bytes);

/// From an encoding that ICU knows, and without a byte order mark. Throws an InputError at bytes that it cannot hold.
std::string to_utf8(std::string_view bytes, const std::string& encoding, const std::string& origin);

} // namespace fovea::tables
