#pragma once

#include <optional>
#include <string>
#include <string_view>
#include <vector>

namespace fovea::tables {

/// Without the space around it, non-breaking and zero-width spaces included.
std::string_view trimmed(std::string_view text);

/// Trimmed, and with one blank for each run of spaces.
std::string single_spaced(std::string_view text);

/// For comparing: single-spaced, and in Unicode's NFKC_Casefold, which also unites the two ways to store an accent.
std::string folded(std::string_view text);

/// A finite number, written with a decimal point or a decimal comma.
std::optional<double> number_in(std::string_view text);

/// For messages: `"a", "b" and 7 more`.
std::string quoted_list(const std::vector<std::string>& names, std::size_t most = 12);

} // namespace fovea::tables
