#pragma once

#include <cstdint>
#include <string>
#include <string_view>

namespace fovea::tables {

/// The little-endian integer of `size` bytes at `offset`. Throws std::out_of_range if it is not within `bytes`.
std::uint64_t field_at(std::string_view bytes, std::size_t offset, std::size_t size);

/// The stream "Workbook" or "Book" of a compound file ([MS-CFB]), which is what an .xls is; empty if it has neither.
/// Throws std::out_of_range if the file is damaged.
std::string workbook_stream(std::string_view file);

} // namespace fovea::tables
